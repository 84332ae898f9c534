// What the printer knows at one place in the new code.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "loops/emit/ast.hpp"
#include "loops/emit/expressions.hpp"
#include "loops/emit/statement_text.hpp"

namespace treadle::loops {

/// A loop as C counts it: from `first` to `last`, both included.
struct Counting {
  std::string test(std::int64_t ahead = 0) const;
  std::string advance(std::int64_t steps = 1) const;
  std::string header(std::string_view type = "long") const;
  std::string is_entered() const;
  int sign() const { return step > 0 ? 1 : -1; }
  /// From `first` to `last`. Both are negative if the loop is empty.
  Sum distance() const { return (last - first) * sign(); }
  Sum steps() const;
  Counting reversed() const;

  std::string name;
  Sum first;
  Sum last;
  std::int64_t step = 1;  ///< negative if it counts down
};

/// One of the iterations that are jammed together: its distance along the loop at each depth.
using Copy = std::map<int, std::int64_t>;

struct Scope {
  /// Before anything is declared.
  explicit Scope(const Nest& model);

  /// Reserves a name like `wish`.
  std::string declare(const std::string& wish);
  /// Declares the counter of the loop that the last mark announced.
  Counting enter(const Bounds& bounds);
  /// From now on, statements get `value` in the place of that counter.
  void replace_counter(const Counting& counting, const Sum& value);
  const Loop& loop() const { return loops.back()->loop; }
  /// The statement that `call` runs, in one of the copies.
  StatementText text_of(const isl::ast_node& call, const Copy& copy) const;

  const Nest* nest;
  Expressions expressions;
  std::set<std::string> names;
  std::vector<const Node*> loops;  ///< by depth, also those of one iteration, which have no code
  std::vector<Copy> copies{{}};
  bool has_threads = false;
  std::map<const Syntax*, std::string> replacements;  ///< of all that has copies
};

/// Of the variables that are private to the body of `node`.
Lines local_declarations(const Nest& nest, const Node& node);

}  // namespace treadle::loops
