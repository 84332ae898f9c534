// SpMV's epilogue in SIMD. Highway includes this once for each instruction set.
#if defined(TREADLE_EPILOGUE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TREADLE_EPILOGUE_INL
#undef TREADLE_EPILOGUE_INL
#else
#define TREADLE_EPILOGUE_INL
#endif

#include <hwy/highway.h>

#include "sparse/formats/format.hpp"

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class D, class T>
HWY_INLINE double dot_product(D d, const T* a, const T* b, std::int64_t size) {
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(d));
  auto even = hn::Zero(d);
  auto odd = hn::Zero(d);
  std::int64_t i = 0;
  for (; i + 2 * lanes <= size; i += 2 * lanes) {
    even = hn::MulAdd(hn::LoadU(d, a + i), hn::LoadU(d, b + i), even);
    odd = hn::MulAdd(hn::LoadU(d, a + i + lanes), hn::LoadU(d, b + i + lanes), odd);
  }
  double total = hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
  for (; i < size; ++i) total += a[i] * b[i];
  return total;
}

/// Where a kernel should leave the sums of the rows from `first_row` on: in y itself, unless the
/// old y is still needed.
template <class T>
HWY_INLINE T* sums_destination(const Operands<T>& operands, std::int64_t first_row, T* spare) {
  return operands.beta == 0 ? operands.y + first_row : spare;
}

/// y = alpha sums + beta y for `rows` rows. Returns their part of the dot product.
template <class D, class T>
HWY_INLINE double finish_rows(D d, const Operands<T>& operands, std::int64_t first_row,
                              std::int64_t rows, const T* sums) {
  T* const y = operands.y + first_row;
  const T alpha = operands.alpha;
  const T beta = operands.beta;
  if (beta != 0) {
    for (std::int64_t i = 0; i < rows; ++i) y[i] = alpha * sums[i] + beta * y[i];
  } else if (alpha != 1) {
    for (std::int64_t i = 0; i < rows; ++i) y[i] *= alpha;
  }
  return operands.dot ? dot_product(d, operands.x + first_row, y, rows) : 0;
}

}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
