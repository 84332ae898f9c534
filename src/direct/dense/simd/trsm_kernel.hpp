#pragma once

#include <array>

#include <treadle/core/scalar.hpp>

#include "direct/dense/block.hpp"

namespace treadle::detail {

/// The widest triangle that the kernel takes. Wider ones recurse, which leaves most flops to gemm.
inline constexpr int kTrsmWidth = 8;

/// A lower triangle with its diagonal inverted.
template <Scalar T>
using SmallTriangle = std::array<std::array<T, kTrsmWidth>, kTrsmWidth>;

/// For each column of x in turn, x(:, j) = (x(:, j) - sum of x(:, p) t[j][p] over p < j) t[j][j].
void trsm_kernel(const SmallTriangle<float>& t, const Block<float>& x);
void trsm_kernel(const SmallTriangle<double>& t, const Block<double>& x);

/// The same without SIMD, for any scalar.
template <Scalar T>
void trsm_kernel(const SmallTriangle<T>& t, const Block<T>& x) {
  for (int j = 0; j < x.cols; ++j) {
    for (int i = 0; i < x.rows; ++i) {
      T rest = x(i, j);
      for (int p = 0; p < j; ++p) rest -= x(i, p) * t[j][p];
      x(i, j) = rest * std::real(t[j][j]);
    }
  }
}

}  // namespace treadle::detail
