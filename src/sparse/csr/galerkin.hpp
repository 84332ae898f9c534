#pragma once

#include <cmath>
#include <cstdint>

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// Whether a coarse diagonal entry is zero but for rounding, given the size of its terms.
template <Scalar W>
bool is_cancelled(W diagonal, double terms) {
  return std::abs(diagonal) <= 1e-12 * terms;
}

/// R A P, summed in double precision. A row that is nothing but rounding errors, as in the null
/// space of A, is left empty. The first `owned` rows and columns of A are numbered alike.
template <Scalar L>
Csr<Wide<L>> galerkin_product(const Rows<L>& r, const Rows<Wide<L>>& a, const Rows<L>& p,
                              std::int64_t owned, const Team& team);

}  // namespace treadle::detail
