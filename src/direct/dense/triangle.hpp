// Factors a block, and divides by its factor, on one thread.
#pragma once

#include "direct/dense/block.hpp"
#include "direct/dense/pivot.hpp"

namespace treadle::detail {

/// The test of the pivots of some consecutive columns.
template <Scalar T>
struct PivotTest {
  const Real<T>* diagonal;  ///< of the whole matrix, before any elimination
  int first = 0;            ///< which of its columns the block starts with
  IfNegligible remedy = IfNegligible::refuse;

  PivotTest from(int column) const { return {diagonal, first + column, remedy}; }
  Real<T> accepted(Real<T> pivot) const {
    return accepted_pivot(pivot, diagonal[first], first, remedy);
  }
};

/// Overwrites [A; B], where A is square, with [L; B / L'], where L L' = A. What lies above the
/// diagonal is not used, and is spoilt. Throws BadPivot.
template <Scalar T>
void factor_block(const Block<T>& a, const PivotTest<T>& test);

/// x = x / L' or, in plain form, x / L.
template <Scalar T>
void divide(const Block<T>& x, const ConstBlock<T>& l, Form form = Form::adjoint);

}  // namespace treadle::detail
