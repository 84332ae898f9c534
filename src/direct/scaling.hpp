// Equilibration by powers of two, which changes no digit.
#pragma once

#include "direct/factors.hpp"
#include "sparse/ordering/matching.hpp"

namespace treadle::detail {

/// R and C, for which the largest entry of each row and column of R A C is about 1.
struct Scaling {
  template <Scalar W>
  ScaledRows<W> of(const Rows<W>& a) const {
    return {a, rows.data(), columns.data()};
  }

  Buffer<double> rows;
  Buffer<double> columns;  ///< the same as `rows`, unless the symmetry is `none`
};

/// It sets out from the `matching`'s scales if there is one, which undo any units of rows and
/// columns. Otherwise a symmetric matrix sets out from a unit diagonal, where a definite one stays.
template <Scalar W>
Scaling equilibrate(const Rows<W>& a, Symmetry symmetry, const Matching* matching,
                    const Team& team);

/// For new values of an unsymmetric matrix: keeps C, which saves most of the time.
template <Scalar W>
void rescale_rows(const Rows<W>& a, Scaling& scaling, const Team& team);

}  // namespace treadle::detail
