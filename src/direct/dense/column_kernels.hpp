// The kernels that work on one column, or on a strip of a few. Those in `plain` are their
// contract, their oracle in the tests, and what runs where there are no vectors.
#pragma once

#include <algorithm>

#include "core/scalar.hpp"
#include "direct/dense/block.hpp"

namespace treadle::detail {

/// Columns are eliminated, and stored, this many at a time. Wider blocks are left to gemm.
inline constexpr int kStrip = 8;

namespace plain {

/// Of the entries from `first` up to `end`. The column starts a cache line, and fills its last one.
template <Scalar F>
Real<F> largest(const F* column, int first, int end) {
  Real<F> most = 0;
  for (int i = first; i < end; ++i) most = std::max(most, max_norm(column[i]));
  return most;
}

/// From row `first` on: l *= scale, and then others(:, j) -= l factors[j], for up to kStrip others.
/// All columns start a cache line. Their last line is worked on whole.
template <Scalar F>
void eliminate(F* l, F scale, const Block<F>& others, const F* factors, int first) {
  for (int i = first; i < others.rows; ++i) {
    l[i] = times(l[i], scale);
    for (int j = 0; j < others.cols; ++j) others(i, j) -= times(l[i], factors[j]);
  }
}

/// y -= A x, for a strip with no gaps between its columns. It may change the padding after y.
template <Scalar F>
void subtract_columns(const Block<const F>& a, const Wide<F>* x, Wide<F>* y) {
  for (int j = 0; j < a.cols; ++j) {
    for (int i = 0; i < a.rows; ++i) y[i] -= times(Wide<F>(a(i, j)), x[j]);
  }
}

/// x -= transpose(A) y, likewise.
template <Scalar F>
void subtract_dots(const Block<const F>& a, const Wide<F>* y, Wide<F>* x) {
  for (int j = 0; j < a.cols; ++j) {
    for (int i = 0; i < a.rows; ++i) x[j] -= times(Wide<F>(a(i, j)), y[i]);
  }
}

}  // namespace plain

template <Scalar F>
struct ColumnKernels {
  decltype(&plain::largest<F>) largest = plain::largest<F>;
  decltype(&plain::eliminate<F>) eliminate = plain::eliminate<F>;
  decltype(&plain::subtract_columns<F>) subtract_columns = plain::subtract_columns<F>;
  decltype(&plain::subtract_dots<F>) subtract_dots = plain::subtract_dots<F>;
};

/// For the best instruction set at hand.
template <Scalar F>
const ColumnKernels<F>& column_kernels();

}  // namespace treadle::detail
