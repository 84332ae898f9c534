// The partial factorisation of a frontal matrix, as L D U with unit triangles.
#pragma once

#include <array>

#include "direct/dense/column_kernels.hpp"
#include "direct/dense/tiles.hpp"
#include "direct/pivoting.hpp"

namespace treadle::detail {

/// The stride of a front's columns. A tall one has a spare line, for the sake of gemm's whole
/// vectors, and an odd number of them, which spreads a row over the cache.
template <Scalar F>
std::int64_t stride_of_front(std::int64_t height) {
  const std::int64_t line = whole_lines<F>(1);
  const std::int64_t lines = ceil_div(height, line);
  return line * (height <= tuning::kTileColumns / 2 ? lines : (lines + 1) | 1);
}

/// The fully summed rows and columns of a front. Each half is a lower trapezoid whose columns start
/// a cache line: first the columns, and then the transposed rows, which a symmetric front lacks.
///
/// Factoring moves the pivots to the start, and leaves L and the transpose of D U below them. After
/// them come the rows and columns that found no pivot, with their Schur complement.
template <Scalar F>
struct Front {
  Symmetry symmetry;
  std::array<Block<F>, 2> halves;
  /// Of the fully summed rows and columns, which move with them. They are one list if symmetric.
  std::array<int*, 2> names;
  int sparse_rows;  ///< the rows after these are dense ones, see kDenseRowWeight
  F* diagonal;      ///< of D, where 0 stands for a null pivot of 1
  F* subdiagonal;   ///< not zero at the first of a 2 x 2 pivot

  int height() const { return halves[0].rows; }
  int summed() const { return halves[0].cols; }
  int sides() const { return sides_of(symmetry); }

  /// What a pivot for column j is tested against: its largest entry from row `first` on.
  Real<F> largest(const ColumnKernels<F>& kernels, const Pivoting& rule, int j, int first) const {
    const F* const column = halves[0].column(j);
    const Real<F> most = kernels.largest(column, first, sparse_rows);
    if (sparse_rows == height()) return most;
    const double dense = kernels.largest(column, sparse_rows, height());
    return std::max<Real<F>>(
        most, std::max(tuning::kDenseRowWeight * dense, std::min(dense, rule.heeded_size)));
  }
};

/// With 1 x 1 and 2 x 2 pivots, or for a definite front with the diagonal as it stands. Returns the
/// number of columns that were eliminated. `entries` are the original diagonal of a definite front.
/// Throws BadPivot.
template <Scalar F>
int factor_ldlt(const Front<F>& front, const Pivoting& rule, const Real<F>* entries,
                const Team& team);

/// With threshold partial pivoting. Returns the number of columns that were eliminated.
template <Scalar F>
int factor_lu(const Front<F>& front, const Pivoting& rule, const Team& team);

/// C = beta C - L D L', for the pivots from `begin` up to `end` and a tile of the lower triangle.
template <Scalar F>
void subtract_ldlt(const Front<F>& front, int begin, int end, const Tile& tile, const Block<F>& c,
                   Beta beta);

/// Recursive elimination of the columns from `begin` up to `end`, which leaves most flops to gemm.
/// Returns where the pivots end; the other columns of the range are then up to date too.
///
/// `steps.factor_strip(begin, end)` does the same for a few columns. `steps.update(begin, end,
/// left, right)` applies some pivots to later columns, and `steps.swap(i, j)` exchanges two that
/// are up to date.
template <class Steps>
int eliminate_columns(Steps& steps, int begin, int end) {
  if (end - begin <= kStrip) return steps.factor_strip(begin, end);
  const int middle = begin + (end - begin + kStrip) / (2 * kStrip) * kStrip;
  const int done = eliminate_columns(steps, begin, middle);
  steps.update(begin, done, middle, end);
  const int failed = middle - done;
  for (int k = 0; k < std::min(failed, end - middle); ++k) steps.swap(done + k, end - 1 - k);
  const int all_done = eliminate_columns(steps, done, end - failed);
  steps.update(done, all_done, end - failed, end);
  return all_done;
}

}  // namespace treadle::detail
