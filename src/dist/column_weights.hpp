#pragma once

#include "dist/dist_csr.hpp"

namespace treadle::detail {

/// The factors of a diagonal scaling, for this rank's own rows or columns.
template <Scalar T>
struct Weights {
  Buffer<Real<T>> each;
  Real<T> typical_entry = 1;
  Real<T> largest_entry = 1;

  double largest_over_typical() const { return double{largest_entry} / typical_entry; }
};

/// Collective. Weights that are 1 / (the 2-norm of each column), or 0 for an empty one.
template <Scalar T>
Weights<T> weigh_columns(const DistCsr<T>& matrix);

}  // namespace treadle::detail
