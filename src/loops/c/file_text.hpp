// The tokens of a file before preprocessing, also those that an #if leaves out.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "loops/c/source.hpp"

namespace treadle::loops {

struct Word {
  std::string text;
  Span span;
  bool is_identifier = false;  ///< and no keyword
  bool is_skipped = false;
};
using Words = std::span<const Word>;
using Names = std::set<std::string>;

/// A place in any file of a translation unit.
struct Site {
  std::size_t in_main() const { return offsets.empty() ? 0 : offsets[0]; }
  /// In the file that the #include at this site brings in.
  Site inside(std::size_t offset) const;
  auto operator<=>(const Site&) const = default;

  /// Of each #include that leads there, and then in its own file. None for the command line.
  std::vector<std::size_t> offsets;
};

struct Directive {
  bool is(std::string_view wanted) const { return name == wanted; }

  Span span;
  std::string name;
  std::vector<Word> words;  ///< after the name
  bool is_skipped = false;
};

/// From an #if to its #endif. An include guard is none.
struct Conditional {
  Span span;
  std::vector<Span> skipped;  ///< branches
  std::string outcome;        ///< for an #if, which holds where the same branch is taken
};

struct FileText {
  /// `tokens` lacks the comments, and `blanked` is the file with spaces in their place.
  FileText(std::vector<Word> tokens, std::string_view blanked, const std::vector<Span>& skipped);

  /// Those that begin in `span`.
  Words code_in(Span span) const;
  Site site_of(std::size_t offset) const { return included_at.inside(offset); }
  bool is_main() const { return included_at.offsets.empty(); }

  Site included_at;
  std::vector<Word> code;  ///< all that is no directive
  std::vector<Directive> directives;
  std::vector<Conditional> conditionals;
};

/// The first word, and the arguments in parentheses that follow it.
Words invocation_at(Words words);
/// With one space wherever they have a gap.
std::string spelled(Words words);
/// Whether they are one literal, or literals and operators in one pair of parentheses.
bool is_closed_constant(Words words);
/// Whether word `k` is an `&` that may be unary. The `values` are names that are no types.
bool may_take_address(Words words, std::size_t k, const Names& values);
/// The runs of letters, digits and underscores.
Names names_in(std::string_view text);
Names texts_of(Words words);
bool has_any(const Names& names, std::initializer_list<const char*> wanted);

}  // namespace treadle::loops
