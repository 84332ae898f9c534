// The two sparse products of the set-up. Sums are in double precision, whatever L the levels have.
#pragma once

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

struct Smoothing {
  double damping;
  /// Couplings under this share of their row's largest are moved to the diagonal, which keeps
  /// constants exact and P sparse. With 0, A is taken as it is.
  double least_share;
};

/// P = (I - damping D^-1 A) tentative
template <Scalar L>
Csr<L> smoothed_prolongator(const Rows<Wide<L>>& a, const Rows<Wide<L>>& tentative,
                            const Smoothing& smoothing, const Team& team);

/// Whether a coarse diagonal entry is zero but for rounding, given the size of its terms.
template <Scalar W>
bool is_cancelled(W diagonal, double terms) {
  return std::abs(diagonal) <= 1e-12 * terms;
}

/// R A P. A row that is nothing but rounding errors, as in the null space of A, is left empty.
template <Scalar L>
Csr<Wide<L>> galerkin_product(const Rows<L>& r, const Rows<Wide<L>>& a, const Rows<L>& p,
                              const Team& team);

}  // namespace treadle::detail
