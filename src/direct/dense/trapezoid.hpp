// The columns of a unit triangular factor that one front holds, and substitution with them.
#pragma once

#include "direct/dense/column_kernels.hpp"

namespace treadle::detail {

/// [L; B] with no entry on or above the diagonal. Each strip of columns is stored as its strict
/// triangle, row by row, and then the rectangle below that. It is followed by kBlockPadding.
template <Scalar F>
struct Trapezoid {
  F* data;
  int rows;
  int cols;

  /// The entries before column j.
  std::int64_t entries_before(std::int64_t j) const { return j * rows - j * (j + 1) / 2; }
  std::int64_t size() const { return entries_before(cols); }

  /// Takes the strips from column `begin` up to `end`, each column times its scale if there are
  /// any.
  void pack(const Block<F>& from, int begin, int end, const F* scales) const;

  // Each row of x is a right-hand side [x1, x2], and x is followed by kBlockPadding.

  /// x1 = inv(L) x1, and then x2 -= B x1.
  void forward(const Block<Wide<F>>& x, const ColumnKernels<F>& kernels) const;
  /// x1 = transpose(inv(L)) (x1 - transpose(B) x2)
  void backward(const Block<Wide<F>>& x, const ColumnKernels<F>& kernels) const;
};

}  // namespace treadle::detail
