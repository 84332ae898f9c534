// The prolongator of smoothed aggregation. Sums are in double precision, whatever L is.
#pragma once

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

struct Smoothing {
  double damping;
  /// Connections under this share of their row's largest are lumped into the diagonal, which keeps
  /// constants exact and P sparse. With 0, A is taken as it is.
  double least_share;
};

/// P = (I - damping D^-1 A) tentative
template <Scalar L>
Csr<L> smoothed_prolongator(const Rows<Wide<L>>& a, const Rows<Wide<L>>& tentative,
                            const Smoothing& smoothing, const Team& team);

}  // namespace treadle::detail
