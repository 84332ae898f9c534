#pragma once

#include "core/scalar.hpp"
#include "dist/dist_csr.hpp"

namespace treadle::detail {

/// Convection gains on diffusion with each coarser level, until no smoother converges. This adds
/// just enough diffusion that between like unknowns the skew part of A never exceeds the symmetric
/// part, as upwinding does. Row sums stay as they are. Collective.
template <Scalar W>
DistCsr<W> upwinded(const DistCsr<W>& matrix, int block, const Team& team);

}  // namespace treadle::detail
