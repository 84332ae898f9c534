// Threshold partial pivoting for an unsymmetric front. While it is factored, the first half holds
// the whole square of the fully summed rows and columns.
#include <utility>

#include "direct/dense/front.hpp"

namespace treadle::detail {
namespace {

int strips_to_middle(int size) {
  return (size + kStrip) / (2 * kStrip) * kStrip;
}

/// B = inv(L) B, for a unit lower triangle.
template <Scalar F>
void trsm_left(const Block<F>& l, const Block<F>& b) {
  if (b.rows > kStrip) {
    const int cut = strips_to_middle(b.rows);
    trsm_left(l, b.rows_in(0, cut));
    gemm<F>({l.rows_in(cut, b.rows).cols_in(0, cut), b.rows_in(0, cut), Uplo::full, Trans::none},
            b.rows_from(cut));
    return trsm_left(l.rows_from(cut).cols_from(cut), b.rows_from(cut));
  }
  for (int j = 0; j < b.cols; ++j) {
    for (int i = 1; i < b.rows; ++i) {
      F rest = b(i, j);
      for (int p = 0; p < i; ++p) rest -= times(l(i, p), b(p, j));
      b(i, j) = rest;
    }
  }
}

/// X = X transpose(inv(L)), for the rows of X from `first` on.
template <Scalar F>
void trsm_right(const Block<F>& l, const Block<F>& x, int first, const ColumnKernels<F>& kernels) {
  if (x.cols > kStrip) {
    const int cut = strips_to_middle(x.cols);
    trsm_right(l, x.cols_in(0, cut), first, kernels);
    gemm<F>({x.rows_from(first).cols_in(0, cut), l.rows_in(cut, x.cols).cols_in(0, cut)},
            x.rows_from(first).cols_from(cut));
    return trsm_right(l.rows_from(cut).cols_from(cut), x.cols_from(cut), first, kernels);
  }
  for (int p = 0; p + 1 < x.cols; ++p)
    kernels.eliminate(x.column(p), F{1}, x.cols_from(p + 1), &l(p + 1, p), first);
}

template <Scalar F>
class LuSteps {
 public:
  LuSteps(const Front<F>& front, const Pivoting& rule, const Team& team)
      : front_(front), a_(front.halves[0]), u_(front.halves[1]), rule_(rule), team_(team) {}

  int factor_strip(int done, int end) {
    for (int j = done; j < end; ++j) {
      const int row = choose(j, done);
      if (row < 0) continue;
      swap_rows(j, row);
      swap(done, j);
      std::array<F, kStrip> factors{};
      for (int k = done + 1; k < end; ++k) factors[k - done - 1] = a_(done, k);
      front_.diagonal[done] = a_(done, done);
      kernels_.eliminate(a_.column(done), reciprocal(a_(done, done)), a_.cols_in(done + 1, end),
                         factors.data(), done + 1);
      ++done;
    }
    return done;
  }

  void update(int begin, int end, int left, int right) {
    if (begin == end) return;
    const Block<F> l = a_.rows_from(begin).cols_in(begin, end);
    const Block<F> u = a_.rows_in(begin, end).cols_in(left, right);
    const Block<F> rest = a_.rows_from(end).cols_in(left, right);
    const double cycles = gemm_cycles<F>(u.rows);
    for_bands(u.cols, tuning::kTileColumns / 2, cycles * u.rows * u.cols, team_,
              [&](int first, int last) { trsm_left(l, u.cols_in(first, last)); });
    for_tiles({rest.rows, rest.cols, Uplo::full, cycles}, team_, [&](const Tile& tile) {
      gemm<F>({l.rows_from(u.rows).rows_in(tile.top, tile.bottom), u.cols_in(tile.left, tile.right),
               Uplo::full, Trans::none},
              tile.of(rest));
    });
  }

  /// Rows go with their columns, which keeps the diagonal.
  void swap(int i, int j) {
    if (i == j) return;
    swap_rows(i, j);
    std::swap(front_.names[1][i], front_.names[1][j]);
    std::swap_ranges(a_.column(i), &a_(a_.rows, i), a_.column(j));
  }

  /// Applies the pivots to the fully summed rows beyond the square.
  void finish_rows(int done) {
    const int skipped = a_.cols / tuning::kTileColumns * tuning::kTileColumns;
    const double cycles = gemm_cycles<F>(done) * (a_.rows - a_.cols) * a_.cols;
    for_bands(a_.rows - skipped, tuning::kTileColumns, cycles, team_, [&](int top, int bottom) {
      const Block<F> band = u_.rows_in(skipped + top, skipped + bottom);
      const int first = top == 0 ? a_.cols - skipped : 0;
      if (first == band.rows) return;
      // From a whole line on, so that no vector of gemm reaches into the next band.
      const int line =
          first / static_cast<int>(whole_lines<F>(1)) * static_cast<int>(whole_lines<F>(1));
      for (int j = 0; j < band.cols; ++j) std::fill(&band(line, j), &band(first, j), F{});
      trsm_right(a_, band.cols_in(0, done), line, kernels_);
      gemm<F>({band.rows_from(line).cols_in(0, done), a_.rows_in(done, a_.cols).cols_in(0, done)},
              band.rows_from(line).cols_from(done));
    });
  }

  /// Copies the strict upper triangle of the square from the second half, or to it.
  void transpose_square(bool gathers) const {
    constexpr int kGrain = 16;
    for_bands(a_.cols, 4 * kGrain, 2.0 * a_.cols * a_.cols, team_, [&](int top, int bottom) {
      for (int first = top; first < bottom; first += kGrain) {
        for (int j = first + 1; j < a_.cols; ++j) {
          for (int i = first; i < std::min(first + kGrain, j); ++i)
            gathers ? a_(i, j) = u_(j, i) : u_(j, i) = a_(i, j);
        }
      }
    });
  }

 private:
  /// The diagonal if it will do, or else the largest fully summed row, or else -1.
  int choose(int j, int done) const {
    const double least =
        std::max(rule_.threshold * front_.largest(kernels_, rule_, j, done), tuning::kNullPivot);
    if (max_norm(a_(j, j)) >= tuning::kDiagonalPreference * least) return j;
    const F* const best = std::ranges::max_element(&a_(done, j), &a_(a_.cols, j), {}, max_norm<F>);
    return max_norm(*best) >= least ? static_cast<int>(best - a_.column(j)) : -1;
  }

  void swap_rows(int i, int j) {
    if (i == j) return;
    std::swap(front_.names[0][i], front_.names[0][j]);
    for (int k = 0; k < a_.cols; ++k) std::swap(a_(i, k), a_(j, k));
    std::swap_ranges(&u_(a_.cols, i), &u_(a_.rows, i), &u_(a_.cols, j));
  }

  const Front<F>& front_;
  Block<F> a_;
  Block<F> u_;
  const Pivoting& rule_;
  const Team& team_;
  const ColumnKernels<F>& kernels_ = column_kernels<F>();
};

}  // namespace

template <Scalar F>
int factor_lu(const Front<F>& front, const Pivoting& rule, const Team& team) {
  LuSteps<F> steps(front, rule, team);
  steps.transpose_square(/*gathers=*/true);
  int done = 0;
  for (int before = -1; before < done && done < front.summed();) {
    before = std::exchange(done, eliminate_columns(steps, done, front.summed()));
  }
  steps.finish_rows(done);
  steps.transpose_square(/*gathers=*/false);
  std::fill_n(front.subdiagonal, done, F{});
  return done;
}

TREADLE_INSTANTIATE_FUNCTION(factor_lu);

}  // namespace treadle::detail
