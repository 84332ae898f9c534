// Has isl turn a schedule into loops with bounds.
#pragma once

#include <optional>
#include <vector>

#include "loops/schedule/schedule.hpp"

namespace treadle::loops {

/// A mark in the tree, which stands before the code of a node or before its body.
struct Mark {
  const Node* node = nullptr;
  int depth = 0;  ///< how many loops enclose the node
  bool is_body = false;
};

/// Its marks point into `schedule`.
isl::ast_node ast_of(const Nest& nest, const Node& schedule, const isl::set& known);

Mark mark_of(const isl::ast_node& mark);
/// isl's name for the iterator of the loop at `depth`.
std::string iterator_name(int depth);
/// What lies under any marks that declare nothing.
isl::ast_node unmarked(const isl::ast_node& ast);
/// Those of a block, or else just itself.
std::vector<isl::ast_node> parts_of(const isl::ast_node& ast);
/// isl leaves a call in the place of a group that holds no instance.
bool does_nothing(const isl::ast_node& ast);
bool mentions(const isl::ast_expr& expression, const std::string& iterator);

/// The bounds of a loop, both included.
struct Bounds {
  explicit Bounds(const isl::ast_node_for& loop);

  bool depend_on(const std::string& name) const {
    return mentions(first, name) || mentions(limit, name);
  }

  std::string iterator;
  isl::ast_expr first;
  isl::ast_expr limit;
  int excess = 0;  ///< of `limit` over the last value
  std::int64_t step = 1;
};

}  // namespace treadle::loops
