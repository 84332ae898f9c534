#pragma once

#include "dist/operator.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// The inverse of `scale` times the last level, which may be singular; null if it costs too much.
template <Scalar L>
AnyOperator<L> coarse_solver(const Rows<Wide<L>>& a, double scale, bool hermitian,
                             const Team& team);

}  // namespace treadle::detail
