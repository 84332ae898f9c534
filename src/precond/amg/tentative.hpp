// The tentative prolongator: on each aggregate, a basis of the vectors that A nearly annihilates.
#pragma once

#include <vector>

#include "precond/amg/aggregates.hpp"

namespace treadle::detail {

/// What a level's smoother cannot reduce, and the next level must therefore hold exactly.
template <Scalar W>
struct NearNull {
  int block = 1;           ///< rows to a node
  int count = 0;           ///< of vectors; with none, they are the constants of each unknown
  std::vector<W> vectors;  ///< this rank's segments, one after another
};

/// Also replaces `near_null` by that of the next level.
template <Scalar W>
Csr<W> tentative_prolongator(const Aggregates& aggregates, NearNull<W>& near_null,
                             const Team& team);

}  // namespace treadle::detail
