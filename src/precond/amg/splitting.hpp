// The C/F splitting of classical multigrid: the first pass of Ruge and Stueben.
#pragma once

#include "comm/index_map.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

struct Splitting {
  static constexpr std::int32_t kFine = -1;

  bool is_coarse(std::int64_t i) const { return numbers[i] != kFine; }

  Buffer<std::int32_t> numbers;  ///< of each point on the next level
  IndexMap coarse;               ///< of the next level
};

/// `depends` lists for each point those that it strongly depends on, and `influences` is the
/// transpose. A fine point depends on a coarse one, or on none. Every hub of `a` is coarse. The
/// result does not depend on the team. Collective; `a` has this rank's rows of all the `points`.
Splitting split_points(const Pattern& a, const IndexMap& points, const Pattern& depends,
                       const Pattern& influences, const Team& team);

}  // namespace treadle::detail
