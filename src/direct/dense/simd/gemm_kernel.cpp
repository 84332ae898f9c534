// gemm after Goto and BLIS. An MR x NR micro-tile of C stays in registers while micro-panels of A
// and B stream by: 11 loads for 24 FMAs with AVX-512. Small real operands are read in place. Large
// ones are packed, and so are complex ones, which become real ones of twice the size (BLIS's 1m).
#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>

#include <treadle/core/buffer.hpp>

#include "core/scalar.hpp"
#include "direct/dense/gemm.hpp"
#include "direct/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "direct/dense/simd/gemm_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

template <class R>
constexpr int kLanes = hn::MaxLanes(hn::ScalableTag<R>());

// The micro-tile fills three quarters of the registers, and holds whole complex numbers.
constexpr int kMrVectors = HWY_TARGET == HWY_SCALAR ? 2 : 3;
constexpr int kNr = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 8 : 4;
template <class R>
constexpr int kMr = kMrVectors * kLanes<R>;

/// A real operand. Entry (i, p) of a micro-panel is at i * row_step + p * depth_step.
template <class R>
struct MicroPanels {
  const R* data;
  int rows;
  std::int64_t row_step;
  std::int64_t depth_step;
  std::int64_t start_step;  // the micro-panel from row i on is at i * start_step

  MicroPanels from(int i) const {
    return {data + i * start_step, rows - i, row_step, depth_step, start_step};
  }
};

template <class R>
HWY_INLINE void add_or_store(hn::Vec<hn::ScalableTag<R>> sum, Beta beta, R* to) {
  const hn::ScalableTag<R> d;
  hn::StoreU(beta == Beta::one ? hn::Add(hn::LoadU(d, to), sum) : sum, d, to);
}

/// For the first `kVectors` vectors of rows and `kCols` columns, of which the last may be short.
template <bool kPacked, int kVectors, int kCols, class R>
HWY_INLINE void micro_kernel(const MicroPanels<R>& a, const MicroPanels<R>& b, int depth, R* c,
                             std::int64_t stride, Beta beta) {
  const hn::ScalableTag<R> d;
  hn::Vec<decltype(d)> sums[kCols][kVectors];  // NOLINT(*-avoid-c-arrays)
  std::array<std::int64_t, kCols> offsets{};
  for (int j = 0; j < kCols; ++j) {
    offsets[j] = kPacked ? j : std::min(j, b.rows - 1) * b.row_step;
    for (auto& sum : sums[j]) sum = hn::Zero(d);
    if (kPacked) prefetch<sizeof(R) * kMr<R> + kCacheLine>(c, j * stride * sizeof(R));
  }
  const R* left = a.data;
  const R* right = b.data;
#pragma GCC unroll 2
  for (int p = 0; p < depth; ++p) {
    hn::Vec<decltype(d)> column[kVectors];  // NOLINT(*-avoid-c-arrays)
    for (int v = 0; v < kVectors; ++v) column[v] = hn::LoadU(d, left + v * kLanes<R>);
    for (int j = 0; j < kCols; ++j) {
      const auto factor = hn::Set(d, right[offsets[j]]);
      for (int v = 0; v < kVectors; ++v) sums[j][v] = hn::NegMulAdd(column[v], factor, sums[j][v]);
    }
    left += kPacked ? kMr<R> : a.depth_step;
    right += kPacked ? kNr : b.depth_step;
  }
  const auto last = hn::FirstN(d, std::min(kLanes<R>, a.rows - (kVectors - 1) * kLanes<R>));
  const int cols = b.rows;
#pragma GCC unroll 8
  for (int j = 0; j < kCols; ++j) {
    if (j == cols) break;
    sums[j][kVectors - 1] = hn::IfThenElseZero(last, sums[j][kVectors - 1]);
    for (int v = 0; v < kVectors; ++v) {
      add_or_store(sums[j][v], beta, c + j * stride + v * kLanes<R>);
    }
  }
}

/// Picks the smallest micro-kernel that covers the tile.
template <bool kPacked, int kVectors = kMrVectors, int kCols = kNr, class R>
HWY_INLINE void multiply_tile(const MicroPanels<R>& a, const MicroPanels<R>& b, int depth, R* c,
                              std::int64_t stride, Beta beta) {
  if constexpr (kVectors > 1) {
    if (a.rows <= (kVectors - 1) * kLanes<R>) {
      return multiply_tile<kPacked, kVectors - 1, kCols>(a, b, depth, c, stride, beta);
    }
  }
  if constexpr (kCols > 4) {
    if (b.rows <= kCols / 2) {
      return multiply_tile<kPacked, kVectors, kCols / 2>(a, b, depth, c, stride, beta);
    }
  }
  micro_kernel<kPacked, kVectors, kCols>(a, b, depth, c, stride, beta);
}

/// Column j is needed from row `first + j * slope` on, which skips an upper triangle.
struct Diagonal {
  int first;
  int slope;
};

template <bool kPacked, class R>
HWY_NOINLINE void macro_kernel(const MicroPanels<R> a, const MicroPanels<R> b, int depth,
                               Diagonal diagonal, const Block<R> c, Beta beta) {
  constexpr int kGranule = kPacked ? kMr<R> : kLanes<R>;
  for (int j = 0; j < b.rows; j += kNr) {
    const int top = std::max(0, diagonal.first + j * diagonal.slope) / kGranule * kGranule;
    for (int i = top; i < a.rows; i += kMr<R>) {
      multiply_tile<kPacked>(a.from(i), b.from(j), depth, &c(i, j), c.stride, beta);
    }
  }
}

template <class T>
constexpr int kParts = kIsComplex<T> ? 2 : 1;

/// A complex column a becomes two real ones, a and i a.
template <class T, class R = Real<T>>
MicroPanels<R> pack_a(const Block<const T>& a, R* packed) {
  constexpr int kHeight = kMr<R>;
  constexpr int kColumnsAhead = 4;
  const hn::ScalableTag<R> d;
  const int rows = kParts<T> * a.rows;
  const std::int64_t depth = kParts<T> * a.cols;
  for (int p = 0; p < a.cols; ++p) {
    const R* const from = reinterpret_cast<const R*>(a.column(p));
    for (int top = 0; top < rows; top += kHeight) {
      prefetch<kHeight * sizeof(R)>(from + top, kColumnsAhead * a.stride * sizeof(T));
      R* const to = packed + top * depth + kParts<T> * p * kHeight;
      for (int i = 0; i < kHeight && top + i < rows; i += kLanes<R>) {
        const auto values = hn::LoadU(d, from + top + i);
        hn::Store(values, d, to + i);
        if constexpr (kIsComplex<T> && kLanes<R> == 1) {
          to[kHeight + (i ^ 1)] = i % 2 == 0 ? to[i] : -to[i];
        } else if constexpr (kIsComplex<T>) {
          hn::Store(Reverse2(d, hn::OddEven(hn::Neg(values), values)), d, to + kHeight + i);
        }
      }
    }
  }
  return {packed, rows, 1, kHeight, depth};
}

/// A complex entry b becomes Re b and Im b, which multiply a and i a.
template <class T, class R = Real<T>>
MicroPanels<R> pack_b(const Block<const T>& b, Trans trans, R* packed) {
  const bool transposed = trans == Trans::transpose;
  const int rows = transposed ? b.rows : b.cols;
  const int columns = transposed ? b.cols : b.rows;
  const std::int64_t depth = kParts<T> * columns;
  const auto pack = [&](int top, int p, const auto& entry) {
    R* const to = packed + top * depth + kParts<T> * p * kNr;
    std::array<T, kNr> values;  // NOLINT(*-member-init)
    for (int j = 0; j < kNr; ++j) values[j] = entry(j);
    for (int j = 0; j < kNr; ++j) {
      to[j] = std::real(values[j]);
      if constexpr (kIsComplex<T>) to[kNr + j] = values[j].imag();
    }
  };
  for (int p = 0; transposed && p < columns; ++p) {
    for (int top = 0; top < rows; top += kNr) pack(top, p, [&](int j) { return b(top + j, p); });
  }
  for (int top = 0; !transposed && top < rows; top += kNr) {
    for (int p = 0; p < columns; ++p)
      pack(top, p, [&](int j) { return b(p, std::min(top + j, rows - 1)); });
  }
  return {packed, rows, 1, kNr, depth};
}

template <class R>
R* packing_space() {
  thread_local Buffer<R> space(std::int64_t{tuning::kGemmKc} * (tuning::kGemmMc + tuning::kGemmNc));
  return space.data();
}

template <class T, class R = Real<T>>
void gemm_packed(const GemmOperands<T>& product, const Block<R>& c, Beta beta) {
  constexpr int kRows = tuning::kGemmMc / kParts<T>;
  const auto steps = static_cast<int>(ceil_div(product.depth(), tuning::kGemmKc / kParts<T>));
  R* const left = packing_space<R>();
  R* const right = left + tuning::kGemmKc * tuning::kGemmMc;
  const int slope = product.uplo == Uplo::lower ? 1 : 0;
  for (int j = 0; j < product.cols(); j += tuning::kGemmNc) {
    const int j_end = std::min(j + tuning::kGemmNc, product.cols());
    for (int step = 0, p = 0; step < steps; ++step) {
      const int p_end = p + (product.depth() - p) / (steps - step);
      const MicroPanels<R> b =
          pack_b(product.trans == Trans::transpose ? product.b.rows_in(j, j_end).cols_in(p, p_end)
                                                   : product.b.cols_in(j, j_end).rows_in(p, p_end),
                 product.trans, right);
      for (int i = slope * j; i < product.rows(); i += kRows) {
        const auto a = product.a.rows_in(i, std::min(i + kRows, product.rows())).cols_in(p, p_end);
        macro_kernel<true>(pack_a(a, left), b, kParts<T> * a.cols,
                           {kParts<T> * (slope * j - i), kParts<T> * slope},
                           c.rows_from(kParts<T> * i).cols_from(j), step == 0 ? beta : Beta::one);
      }
      p = p_end;
    }
  }
}

template <class R>
void gemm_unpacked(const GemmOperands<R>& product, const Block<R>& c, Beta beta) {
  constexpr int kDepth = tuning::kGemmUnpackedKc;
  const bool transposed = product.trans == Trans::transpose;
  const std::int64_t row_step = transposed ? 1 : product.b.stride;
  const std::int64_t depth_step = transposed ? product.b.stride : 1;
  const int step = product.depth() > 4 * kDepth ? kDepth : product.depth();
  for (int p = 0; p < product.depth(); p += step) {
    macro_kernel<false, R>(
        {product.a.column(p), product.rows(), 1, product.a.stride, 1},
        {product.b.data + p * depth_step, product.cols(), row_step, depth_step, row_step},
        std::min(step, product.depth() - p), {0, product.uplo == Uplo::lower ? 1 : 0}, c,
        p == 0 ? beta : Beta::one);
  }
}

template <class T>
void gemm_any(const GemmOperands<T>& product, const Block<T>& c, Beta beta) {
  const Block<Real<T>> to{reinterpret_cast<Real<T>*>(c.data), kParts<T> * c.rows, c.cols,
                          kParts<T> * c.stride};
  if constexpr (!kIsComplex<T>) {
    if (std::min(product.rows(), product.cols()) < tuning::kGemmMinPackedSide ||
        product.depth() < tuning::kGemmMinPackedDepth) {
      return gemm_unpacked(product, to, beta);
    }
  }
  gemm_packed(product, to, beta);
}

auto gemm_kernels() {
  static constexpr std::tuple kAll{&gemm_any<float>, &gemm_any<double>,
                                   &gemm_any<std::complex<float>>, &gemm_any<std::complex<double>>};
  return &kAll;
}

}  // namespace
}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treadle::detail {

HWY_EXPORT(gemm_kernels);

template <Scalar T>
void gemm(const GemmOperands<T>& product, const Block<T>& c, Beta beta) {
  for (int j = 0; product.depth() == 0 && beta == Beta::zero && j < c.cols; ++j) {
    std::fill_n(c.column(j), c.rows, T{});
  }
  std::get<decltype(&gemm<T>)> (*HWY_DYNAMIC_DISPATCH(gemm_kernels)())(product, c, beta);
}

TREADLE_INSTANTIATE_FUNCTION(gemm);

}  // namespace treadle::detail
#endif
