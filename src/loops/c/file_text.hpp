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
  /// Two headers that one line of the main file brings in may come in either order.
  bool may_follow(const Site& other) const {
    return file == other.file ? offset > other.offset : in_main >= other.in_main;
  }

  std::string file;
  std::size_t offset = 0;
  std::size_t in_main = 0;  ///< the same offset, or that of the #include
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
  Site site_of(std::size_t offset) const { return {path, offset, is_main ? offset : included_at}; }

  std::string path;
  bool is_main = false;
  std::size_t included_at = 0;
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
/// The runs of letters, digits and underscores.
Names names_in(std::string_view text);
Names texts_of(Words words);
bool has_any(const Names& names, std::initializer_list<const char*> wanted);

}  // namespace treadle::loops
