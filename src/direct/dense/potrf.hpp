// Serial recursive dense Cholesky (potrf), and the triangular solve with its factor (trsm).
#pragma once

#include "direct/dense/block.hpp"
#include "direct/dense/pivot.hpp"

namespace treadle::detail {

/// Applies `checked_pivot` to the columns of a block.
template <Scalar T>
struct PivotTest {
  const Real<T>* diagonal;  ///< of the whole matrix, before any elimination
  int first = 0;            ///< the block's first column in the whole matrix
  IfNegligible remedy = IfNegligible::refuse;

  PivotTest from(int column) const { return {diagonal, first + column, remedy}; }
  Real<T> checked(Real<T> pivot) const {
    return checked_pivot(pivot, diagonal[first], first, remedy);
  }
};

/// Overwrites the panel [A; B] with [L; B inv(L')], where L L' = A. The strict upper triangle is
/// ignored on entry and undefined on return. Throws BadPivot.
template <Scalar T>
void potrf(const Block<T>& a, const PivotTest<T>& test);

/// X = X inv(L'), or X inv(L) with Trans::none.
template <Scalar T>
void trsm(const Block<T>& x, const ConstBlock<T>& l, Trans trans = Trans::adjoint);

}  // namespace treadle::detail
