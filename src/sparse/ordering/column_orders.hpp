// A fill-reducing ordering for L U with any choice of pivots.
#pragma once

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

struct ColumnOrder {
  Buffer<int> order;
  double entries = 0;  ///< of one triangular factor
  double flops = 0;
};

/// By COLAMD, for a square pattern. The counts are those of A' A, which bound the factors for any
/// choice of pivot rows, as long as rows longer than `dense_length` come last.
ColumnOrder order_for_any_pivots(const Pattern& a, double dense_length);

}  // namespace treadle::detail
