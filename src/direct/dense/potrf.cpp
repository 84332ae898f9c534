#include "direct/dense/potrf.hpp"

#include <cmath>

#include "direct/dense/gemm.hpp"
#include "direct/dense/simd/trsm_kernel.hpp"

namespace treadle::detail {
namespace {

/// Where the recursion splits: a multiple of kTrsmWidth near the middle.
int split_point(int cols) {
  return (cols + kTrsmWidth) / (2 * kTrsmWidth) * kTrsmWidth;
}

template <Scalar T>
void potrf_unblocked(const Block<T>& a, const PivotTest<T>& test) {
  SmallTriangle<T> t;  // NOLINT(*-member-init)
  for (int j = 0; j < a.cols; ++j) {
    const Real<T> root = std::sqrt(test.from(j).checked(std::real(a(j, j))));
    const Real<T> inverse = 1 / root;
    a(j, j) = root;
    t[j][j] = inverse;
    for (int i = j + 1; i < a.cols; ++i) {
      a(i, j) *= inverse;
      t[i][j] = conjugate(a(i, j));
      for (int k = j + 1; k <= i; ++k) a(i, k) -= a(i, j) * t[k][j];
    }
  }
  trsm_kernel(t, a.rows_from(a.cols));
}

template <Scalar T>
void trsm_unblocked(const Block<T>& x, const Block<const T>& l, Trans trans) {
  // X inv(L) is a backward substitution, so the kernel gets the columns in reverse.
  const int last = x.cols - 1;
  SmallTriangle<T> t;  // NOLINT(*-member-init)
  for (int j = 0; j <= last; ++j) {
    for (int p = 0; p <= j; ++p) {
      t[j][p] = trans == Trans::adjoint ? conjugate(l(j, p)) : l(last - p, last - j);
    }
    t[j][j] = 1 / std::real(t[j][j]);
  }
  trsm_kernel(t, trans == Trans::adjoint ? x : Block<T>{x.column(last), x.rows, x.cols, -x.stride});
}

}  // namespace

template <Scalar T>
void potrf(const Block<T>& a, const PivotTest<T>& test) {
  if (a.cols <= kTrsmWidth) return potrf_unblocked(a, test);
  const int cut = split_point(a.cols);
  const Block<T> left = a.cols_in(0, cut);
  const Block<T> rest = a.cols_from(cut).rows_from(cut);
  potrf(left, test);
  gemm<T>({left.rows_from(cut), left.rows_in(cut, a.cols), Uplo::lower}, rest);
  potrf(rest, test.from(cut));
}

template <Scalar T>
void trsm(const Block<T>& x, const ConstBlock<T>& l, Trans trans) {
  if (x.cols <= kTrsmWidth) return trsm_unblocked(x, l, trans);
  const int cut = split_point(x.cols);
  const std::array parts{x.cols_in(0, cut), x.cols_from(cut)};
  const std::array triangles{l, l.rows_from(cut).cols_from(cut)};
  const int first = trans == Trans::adjoint ? 0 : 1;
  trsm(parts[first], triangles[first], trans);
  gemm<T>({parts[first], l.rows_in(cut, x.cols).cols_in(0, cut), Uplo::full, trans},
          parts[1 - first]);
  trsm(parts[1 - first], triangles[1 - first], trans);
}

TREADLE_INSTANTIATE_FUNCTION(potrf);
TREADLE_INSTANTIATE_FUNCTION(trsm);

}  // namespace treadle::detail
