// Classical multigrid: some points become the next level, and the others interpolate from them.
// Its levels shrink less than those of aggregation, but they follow a mesh that is not aligned
// with an anisotropy, and elements of higher order.
#pragma once

#include "core/scalar.hpp"
#include "dist/dist_csr.hpp"

namespace treadle::detail {

/// By extended+i interpolation (De Sterck, Falgout, Nolting and Yang), with each row cut to its
/// largest weights. Collective.
template <Scalar L>
DistCsr<L> classical_prolongator(const DistCsr<Wide<L>>& matrix, const Team& team);

}  // namespace treadle::detail
