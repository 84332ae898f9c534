#pragma once

#include "dist/dist_csr.hpp"

namespace treadle::detail {

/// The factors of a diagonal scaling, for this rank's own rows or columns.
template <Scalar T>
struct Weights {
  Buffer<Real<T>> each;
  Real<T> typical_entry = 1;
  Real<T> largest_entry = 1;

  double spread() const { return double{largest_entry} / typical_entry; }
};

/// Collective. Weights that bring each column to length 1, and are 0 for an empty one.
template <Scalar T>
Weights<T> weigh_columns(const DistCsr<T>& matrix);

}  // namespace treadle::detail
