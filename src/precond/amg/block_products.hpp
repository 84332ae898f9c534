// Products with a prolongator whose columns come in full blocks of one width, as they do with
// near-null vectors. One look-up of a column then serves a whole block.
#pragma once

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// (I - damping D^-1 A) tentative, where no row of `tentative` has more than one block. The rows of
/// hubs stay as they are.
template <Scalar L>
Csr<L> smoothed_in_blocks(const Rows<Wide<L>>& a, const Rows<Wide<L>>& tentative, int width,
                          double damping, const Team& team);

/// R A P, as in sparse/csr/galerkin.hpp.
template <Scalar L>
Csr<Wide<L>> galerkin_in_blocks(const Rows<L>& r, const Rows<Wide<L>>& a, const Rows<L>& p,
                                std::int64_t owned, int width, const Team& team);

}  // namespace treadle::detail
