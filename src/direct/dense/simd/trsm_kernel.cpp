// A vector of rows stays in registers across the triangle, so x is read and written once.
#include "direct/dense/simd/trsm_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "direct/dense/simd/trsm_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

/// The rows from `i` on. Those that fill no vector go to narrower ones.
template <class R, int kWidth = hn::MaxLanes(hn::ScalableTag<R>())>
HWY_INLINE void trsm_rows(const SmallTriangle<R>& t, const Block<R>& x, int i) {
  const hn::CappedTag<R, kWidth> d;
  for (; i + kWidth <= x.rows; i += kWidth) {
    hn::Vec<decltype(d)> solved[kTrsmWidth];  // NOLINT(*-avoid-c-arrays)
#pragma GCC unroll 8
    for (int j = 0; j < kTrsmWidth; ++j) {
      if (j == x.cols) break;
      auto rest = hn::LoadU(d, &x(i, j));
      for (int p = 0; p < j; ++p) rest = hn::NegMulAdd(solved[p], hn::Set(d, t[j][p]), rest);
      solved[j] = hn::Mul(rest, hn::Set(d, t[j][j]));
      hn::StoreU(solved[j], d, &x(i, j));
    }
  }
  if constexpr (kWidth > 1) trsm_rows<R, kWidth / 2>(t, x, i);
}

void trsm_float(const SmallTriangle<float>& t, Block<float> x) {
  trsm_rows(t, x, 0);
}
void trsm_double(const SmallTriangle<double>& t, Block<double> x) {
  trsm_rows(t, x, 0);
}

}  // namespace
}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treadle::detail {

HWY_EXPORT(trsm_float);
HWY_EXPORT(trsm_double);

void trsm_kernel(const SmallTriangle<float>& t, const Block<float>& x) {
  HWY_DYNAMIC_DISPATCH(trsm_float)(t, x);
}
void trsm_kernel(const SmallTriangle<double>& t, const Block<double>& x) {
  HWY_DYNAMIC_DISPATCH(trsm_double)(t, x);
}

}  // namespace treadle::detail
#endif
