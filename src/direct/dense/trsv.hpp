// Fused trsv and gemv for one right-hand side and a supernode [L; B], where L is triangular. x =
// [x1, x2] is a row vector, split like the supernode. Four columns share each pass over x.
#pragma once

#include <array>

#include "core/scalar.hpp"
#include "direct/dense/block.hpp"

namespace treadle::detail {

/// x1 = x1 inv(L'), then x2 -= x1 B', starting at column j.
template <Scalar T, int kCols = 4>
void trsv_forward(const Block<const T>& l, T* __restrict x, int j = 0) {
  for (; j + kCols <= l.cols; j += kCols) {
    std::array<T, kCols> solved{};
    for (int p = 0; p < kCols; ++p) {
      T rest = x[j + p];
      for (int q = 0; q < p; ++q) rest -= solved[q] * conjugate(l(j + p, j + q));
      x[j + p] = solved[p] = rest / std::real(l(j + p, j + p));
    }
    for (int i = j + kCols; i < l.rows; ++i) {
      T sum = solved[0] * conjugate(l(i, j));
      for (int p = 1; p < kCols; ++p) sum += solved[p] * conjugate(l(i, j + p));
      x[i] -= sum;
    }
  }
  if constexpr (kCols > 1) trsv_forward<T, kCols / 2>(l, x, j);
}

/// x1 = (x1 - x2 B) inv(L), for the columns before `end`.
template <Scalar T, int kCols = 4>
void trsv_backward(const Block<const T>& l, T* __restrict x, int end) {
  for (; end >= kCols; end -= kCols) {
    const int j = end - kCols;
    // Two sums a column, which a compiler may keep in one vector without reordering either.
    std::array<std::array<T, 2>, kCols> sums{};
    int i = end;
    for (; i + 2 <= l.rows; i += 2) {
      for (int p = 0; p < kCols; ++p) {
        for (int lane = 0; lane < 2; ++lane) sums[p][lane] += x[i + lane] * l(i + lane, j + p);
      }
    }
    for (int p = kCols; p-- > 0;) {
      T rest = x[j + p] - (sums[p][0] + sums[p][1]);
      if (i < l.rows) rest -= x[i] * l(i, j + p);
      for (int q = p + 1; q < kCols; ++q) rest -= x[j + q] * l(j + q, j + p);
      x[j + p] = rest / std::real(l(j + p, j + p));
    }
  }
  if constexpr (kCols > 1) trsv_backward<T, kCols / 2>(l, x, end);
}

}  // namespace treadle::detail
