// The time of a product on ranks of one thread: that of the slowest.
#pragma once

#include <vector>

#include <treadle/model/planner.hpp>

#include "model/block_cycles.hpp"

namespace treadle::detail {

/// Of a matrix in one layout.
struct Work {
  std::vector<RankLoad> loads;
  BlockCycles cycles;
  double value_bytes = 0;
};

Prediction predict(const Work& work, Layout layout, Exchange exchange, const Machine& machine);

}  // namespace treadle::detail
