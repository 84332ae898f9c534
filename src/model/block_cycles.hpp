// What the products with a rank's blocks would cost. They need not get the format of the whole
// matrix, so the blocks of a few ranks are cut out and shown to the format planner.
#pragma once

#include <span>
#include <vector>

#include "model/contention.hpp"
#include "model/volumes.hpp"

namespace treadle::detail {

/// On one core, as the format planner counts them for a typical format.
struct BlockCycles {
  std::vector<double> interior;  ///< of each rank
  std::vector<double> border;
  // Only for a matrix held by columns, and of the slowest rank.
  double whole_columns = 0;
  std::vector<double> steps;  ///< the same cut by the owners of the rows, its own coming last
};

template <Scalar T>
BlockCycles block_cycles_of(const Rows<T>& a, const Placement& placement, Layout layout,
                            std::span<const RankLoad> loads, const Contention& contention);

}  // namespace treadle::detail
