// What each macro means, and what it could mean if the file were compiled with other -D options.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "loops/c/file_text.hpp"

namespace treadle::loops {

struct Macro {
  /// `words` begins with the name.
  Macro(Words words, Site where);

  std::string name;
  std::vector<Word> parameters;  ///< with their parentheses
  std::vector<Word> body;
  Site site;
  bool is_users = true;  ///< Of another, only the name is known.
};

class Macros {
 public:
  /// Takes the definitions that the compiler saw, in their order.
  void define(Macro macro);
  /// Takes the rest: the definitions that were skipped, and each #undef.
  void read(const FileText& file);

  /// Of all that are defined anywhere, be it in skipped text.
  const Names& names() const { return names_; }
  /// At an offset of the main file. Null if there is none.
  const Macro* in_force(const std::string& name, std::size_t offset) const;
  /// Whether an option of the compiler may change what it means.
  bool is_settable(const std::string& name) const { return settable_.contains(name); }
  /// Whether it has one meaning wherever it is defined.
  bool is_defined_once(const std::string& name) const { return active_.count(name) == 1; }
  /// Whether a directive may change it after `site`, and before an offset of the main file.
  bool may_change(const std::string& name, const Site& site, std::size_t offset) const;
  /// `words`, and all that any definition of any macro among them holds, and so on.
  Names reach(Names words) const;

 private:
  std::multimap<std::string, Macro> active_;
  std::multimap<std::string, Site> removals_;
  std::multimap<std::string, Site> changes_;
  std::map<std::string, Names> bodies_;
  Names names_;
  Names settable_;
};

}  // namespace treadle::loops
