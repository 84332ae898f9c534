// Groups strongly coupled nodes, each group to become one node of the next level (Vanek, Mandel
// and Brezina).
#pragma once

#include "precond/amg/strength.hpp"

namespace treadle::detail {

struct Aggregates {
  static constexpr std::int32_t kNone = -1;

  Buffer<std::int32_t> of_node;  ///< kNone for a node that is left to the smoother
  std::int64_t count = 0;
};

/// A connection is strong if it is at least `threshold` times the largest of each of its nodes. The
/// result does not depend on the team. An aggregate lies within one rank.
Aggregates aggregate(const Strength& strength, double threshold, const Team& team);

}  // namespace treadle::detail
