// The ordering and the scaling that MUMPS is given. Its own need METIS, or the values on one rank.
// All calls are collective, and to be made within `together`. `sizes` holds |a(i, j)|.
#pragma once

#include "direct/cost.hpp"
#include "direct/scaling.hpp"
#include "direct/symbolic/analysis.hpp"
#include "direct/symmetry.hpp"
#include "dist/dist_csr.hpp"

namespace treadle::detail {

struct RootOrdering {
  /// The global column in which each of this rank's rows has its diagonal entry.
  Buffer<int> diagonals;
  bool is_matched = false;  ///< or else rows keep their places
  Buffer<int> columns;      ///< global ones, in the order of elimination; only on the root
  FactorCost cost;          ///< of Cholesky, without cycles or bytes
};

/// The root gathers the sizes, and orders them as it would for its own factors. If an unsymmetric
/// matrix has a poor diagonal, the heaviest matching takes its place.
RootOrdering order_on_root(const DistCsr<double>& sizes, Symmetry symmetry,
                           const OrderingOptions& options, const Team& team);

enum class ScalingStart : std::uint8_t {
  entries,
  matching,  ///< which the root finds
};

/// As `equilibrate` does in one process. The scales of the columns include the ghosts'.
Scaling equilibrate_on_ranks(const DistCsr<double>& sizes, Symmetry symmetry, ScalingStart start,
                             const Team& team);

}  // namespace treadle::detail
