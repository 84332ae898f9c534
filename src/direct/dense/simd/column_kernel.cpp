// A complex column is read as a real one of twice the length.
#include <array>
#include <tuple>

#include "direct/dense/column_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "direct/dense/simd/column_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR
template <Scalar F>
constexpr ColumnKernels<F> kKernels;
#else

/// A factor is stored in the order in which the forward sweep reads it. This far on is asked for.
constexpr std::int64_t kBytesAhead = 2048;

/// Vectors of T.
template <Scalar T>
struct Lanes {
  using R = Real<T>;
  using Tag = hn::ScalableTag<R>;
  using Vector = hn::Vec<Tag>;
  static constexpr int kParts = kIsComplex<T> ? 2 : 1;
  static constexpr int kSize = hn::MaxLanes(Tag()) / kParts;

  template <Scalar From>
  static HWY_INLINE Vector load(const From* from) {
    const auto* const reals = reinterpret_cast<const Real<From>*>(from);
    if constexpr (std::same_as<From, T>) {
      return hn::LoadU(Tag(), reals);
    } else {
      return hn::PromoteTo(Tag(), hn::LoadU(hn::Rebind<float, Tag>(), reals));
    }
  }
  static HWY_INLINE void store(Vector v, T* to) { hn::StoreU(v, Tag(), reinterpret_cast<R*>(to)); }
  static HWY_INLINE auto first(int count) { return hn::FirstN(Tag(), kParts * count); }

  /// i v
  static HWY_INLINE Vector turned(Vector v) {
    if constexpr (kIsComplex<T>) return hn::Reverse2(Tag(), hn::OddEven(hn::Neg(v), v));
    return v;
  }

  /// from - v factor
  static HWY_INLINE Vector subtract(Vector from, Vector v, const T& factor) {
    const auto* const parts = reinterpret_cast<const R*>(&factor);
    from = hn::NegMulAdd(v, hn::Set(Tag(), parts[0]), from);
    if constexpr (kIsComplex<T>) from = hn::NegMulAdd(turned(v), hn::Set(Tag(), parts[1]), from);
    return from;
  }

  static HWY_INLINE R sum(Vector v) { return hn::GetLane(hn::SumOfLanes(Tag(), v)); }
};

template <Scalar F>
Real<F> largest(const F* column, int first, int end) {
  using L = Lanes<F>;
  if (first >= end) return 0;
  int i = first / L::kSize * L::kSize;
  auto most = hn::Zero(typename L::Tag());
  auto next = hn::IfThenZeroElse(L::first(first - i), L::load(column + i));
  for (; i + L::kSize < end; next = L::load(column + (i += L::kSize)))
    most = hn::Max(most, hn::Abs(next));
  most = hn::Max(most, hn::Abs(hn::IfThenElseZero(L::first(end - i), next)));
  return hn::GetLane(hn::MaxOfLanes(typename L::Tag(), most));
}

template <Scalar F>
void eliminate(F* l, F scale, const Block<F>& block, const F* factors, int first) {
  using L = Lanes<F>;
  const Block<F> others = block;
  const F negated = -scale;
  int i = first / L::kSize * L::kSize;
  for (auto above = L::first(first - i); i < others.rows; i += L::kSize, above = L::first(0)) {
    const auto given = L::load(l + i);
    const auto scaled =
        L::subtract(hn::Zero(typename L::Tag()), hn::IfThenZeroElse(above, given), negated);
    L::store(hn::IfThenElse(above, given, scaled), l + i);
#pragma GCC unroll 8
    for (int j = 0; j < kStrip; ++j) {
      if (j == others.cols) break;
      L::store(L::subtract(L::load(&others(i, j)), scaled, factors[j]), &others(i, j));
    }
  }
}

template <Scalar F>
void subtract_columns(const Block<const F>& block, const Wide<F>* x, Wide<F>* y) {
  using L = Lanes<Wide<F>>;
  const Block<const F> a = block;
  for (int i = 0; i < a.rows; i += L::kSize) {
    prefetch<kStrip * L::kSize * sizeof(F)>(a.data + (a.rows + i) * a.cols, kBytesAhead);
    auto rest = L::load(y + i);
#pragma GCC unroll 8
    for (int j = 0; j < kStrip; ++j) {
      if (j == a.cols) break;
      rest = L::subtract(rest, L::load(&a(i, j)), x[j]);
    }
    L::store(rest, y + i);
  }
}

template <Scalar F, int kCols>
HWY_INLINE void subtract_dots_of(const Block<const F>& a, int first, const Wide<F>* y, Wide<F>* x) {
  using L = Lanes<Wide<F>>;
  std::array<const F*, kCols> columns{};
  typename L::Vector real[kCols];  // NOLINT(*-avoid-c-arrays)
  typename L::Vector imag[kCols];  // NOLINT(*-avoid-c-arrays)
  for (int j = 0; j < kCols; ++j) {
    columns[j] = a.column(std::min(first + j, a.cols - 1));
    real[j] = imag[j] = hn::Zero(typename L::Tag());
  }
  const auto add = [&](int i, const auto& masked) HWY_ATTR {
    const auto values = masked(L::load(y + i));
    const auto conjugates = kIsComplex<F> ? hn::OddEven(hn::Neg(values), values) : values;
    for (int j = 0; j < kCols; ++j) {
      const auto entries = masked(L::load(columns[j] + i));
      real[j] = hn::MulAdd(entries, conjugates, real[j]);
      if constexpr (kIsComplex<F>) imag[j] = hn::MulAdd(entries, L::turned(conjugates), imag[j]);
    }
  };
  int i = 0;
  for (; i + L::kSize < a.rows; i += L::kSize) {
    const std::int64_t read = std::int64_t{first} * a.rows + std::int64_t{i} * kCols;
    prefetch<kCols * L::kSize * sizeof(F)>(a.data, -(kBytesAhead + read * sizeof(F)));
    add(i, [](auto v) HWY_ATTR { return v; });
  }
  add(i, [&](auto v) HWY_ATTR { return hn::IfThenElseZero(L::first(a.rows - i), v); });
#pragma GCC unroll 8
  for (int j = 0; j < kCols; ++j) {
    if (first + j < a.cols) x[first + j] -= from_parts<F>(L::sum(real[j]), L::sum(imag[j]));
  }
}

template <Scalar F>
void subtract_dots(const Block<const F>& a, const Wide<F>* y, Wide<F>* x) {
  constexpr int kCols = 4;
  for (int j = 0; a.rows > 0 && j < a.cols; j += kCols) subtract_dots_of<F, kCols>(a, j, y, x);
}

template <Scalar F>
constexpr ColumnKernels<F> kKernels{largest<F>, eliminate<F>, subtract_columns<F>,
                                    subtract_dots<F>};
#endif

auto all_column_kernels() {
  static constexpr std::tuple kAll{kKernels<float>, kKernels<double>, kKernels<std::complex<float>>,
                                   kKernels<std::complex<double>>};
  return &kAll;
}

}  // namespace
}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treadle::detail {

HWY_EXPORT(all_column_kernels);

template <Scalar F>
const ColumnKernels<F>& column_kernels() {
  return std::get<ColumnKernels<F>>(*HWY_DYNAMIC_DISPATCH(all_column_kernels)());
}

TREADLE_INSTANTIATE_FUNCTION(column_kernels);

}  // namespace treadle::detail
#endif
