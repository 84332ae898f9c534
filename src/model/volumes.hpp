// What each rank would hold, send and receive in a product, counted from the pattern.
#pragma once

#include <vector>

#include "dist/layout.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// Of one rank, for one vector.
struct Traffic {
  std::int64_t halo = 0;     ///< entries that its border works with, its own among them
  std::int64_t foreign = 0;  ///< those of them that others own
  std::int64_t served = 0;   ///< of its own entries in others' halos, once for each
  std::int64_t owners = 0;   ///< the ranks behind `foreign`
  std::int64_t users = 0;    ///< and behind `served`
};

struct RankLoad {
  std::int64_t interior = 0;  ///< entries
  std::int64_t border = 0;
  std::int64_t own_y = 0;
  Traffic x;
  Traffic y;
};

/// `transposed` is the pattern of A'.
std::vector<RankLoad> loads_of(const Pattern& a, const Pattern& transposed,
                               const Placement& placement, const Grid& grid);

}  // namespace treadle::detail
