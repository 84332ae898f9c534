// gemm after Goto and BLIS. An MR x NR micro-tile of C stays in registers while micro-panels of A
// and B stream by: 11 loads for 24 FMAs with AVX-512. Small real operands are read in place. Large
// ones are packed, and so are complex ones, which become real ones of twice the size (BLIS's 1m).
#include <algorithm>
#include <array>
#include <cstring>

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
};

/// Where entry (i, j) of a real product goes.
template <class R>
struct Destination {
  R* data;
  std::int64_t stride;
  ScatterIndices scatter;

  R* column(int j) const { return data + (scatter.cols ? scatter.cols[j] : j) * stride; }

  Destination from(int i, int j) const {
    return {data + (scatter.rows ? 0 : i) + (scatter.cols ? 0 : j * stride),
            stride,
            {scatter.rows ? scatter.rows + i : nullptr, scatter.cols ? scatter.cols + j : nullptr}};
  }
};

template <class R>
struct MicroTile {
  int rows;
  int cols;
  HWY_ALIGN R sums[kNr][kMr<R>];  // NOLINT(*-avoid-c-arrays)
};

template <int kVectors, int kCols, class R>
HWY_INLINE void micro_kernel(const R* a, std::int64_t a_step, const R* b,
                             const MicroPanels<R>& of_b, int depth, MicroTile<R>& tile) {
  const hn::ScalableTag<R> d;
  hn::Vec<decltype(d)> sums[kCols][kVectors];  // NOLINT(*-avoid-c-arrays)
  std::array<std::int64_t, kCols> offsets{};
  for (int j = 0; j < kCols; ++j) {
    offsets[j] = std::min(j, tile.cols - 1) * of_b.row_step;
    for (auto& sum : sums[j]) sum = hn::Zero(d);
  }
  for (int p = 0; p < depth; ++p, a += a_step, b += of_b.depth_step) {
    hn::Vec<decltype(d)> column[kVectors];  // NOLINT(*-avoid-c-arrays)
    for (int v = 0; v < kVectors; ++v) column[v] = hn::LoadU(d, a + v * kLanes<R>);
    for (int j = 0; j < kCols; ++j) {
      const auto factor = hn::Set(d, b[offsets[j]]);
      for (int v = 0; v < kVectors; ++v) sums[j][v] = hn::MulAdd(column[v], factor, sums[j][v]);
    }
  }
  for (int j = 0; j < kCols; ++j) {
    for (int v = 0; v < kVectors; ++v) hn::Store(sums[j][v], d, tile.sums[j] + v * kLanes<R>);
  }
}

/// Picks the smallest micro-kernel that covers the tile.
template <int kVectors = kMrVectors, int kCols = kNr, class R>
HWY_INLINE void multiply_tile(const R* a, std::int64_t a_step, const R* b,
                              const MicroPanels<R>& of_b, int depth, MicroTile<R>& tile) {
  if constexpr (kVectors > 1) {
    if (tile.rows <= (kVectors - 1) * kLanes<R>) {
      return multiply_tile<kVectors - 1, kCols>(a, a_step, b, of_b, depth, tile);
    }
  }
  if constexpr (kCols > 2) {
    if (tile.cols <= kCols / 2) {
      return multiply_tile<kVectors, kCols / 2>(a, a_step, b, of_b, depth, tile);
    }
  }
  micro_kernel<kVectors, kCols>(a, a_step, b, of_b, depth, tile);
}

template <class R>
HWY_INLINE void subtract_tile(const MicroTile<R>& tile, R* const* columns, int top,
                              const int* rows) {
  const hn::ScalableTag<R> d;
  const auto row_of = [&](int i) { return rows ? rows[top + i] : top + i; };
  for (int i = 0; i < tile.rows; i += kLanes<R>) {
    const int first = row_of(i);
    const int end = std::min(i + kLanes<R>, tile.rows);
    if (end - i == kLanes<R> && row_of(end - 1) - first == kLanes<R> - 1) {
      for (int j = 0; j < tile.cols; ++j) {
        R* const to = columns[j] + first;
        hn::StoreU(hn::Sub(hn::LoadU(d, to), hn::Load(d, tile.sums[j] + i)), d, to);
      }
      continue;
    }
    for (int lane = i; lane < end; ++lane) {
      const int row = row_of(lane);
      for (int j = 0; j < tile.cols; ++j) columns[j][row] -= tile.sums[j][lane];
    }
  }
}

/// Column j is needed from row `first + j * slope` on, which lets syrk skip the upper triangle.
struct Diagonal {
  int first;
  int slope;
};

template <class R>
HWY_NOINLINE void macro_kernel(const MicroPanels<R>& a, const MicroPanels<R>& b, int depth,
                               Diagonal diagonal, const Destination<R>& c) {
  MicroTile<R> tile;  // NOLINT(*-member-init)
  std::array<R*, kNr> columns{};
  // Packed micro-panels start at multiples of MR.
  const int granule = a.start_step == 1 ? 1 : kMr<R>;
  for (int j = 0; j < b.rows; j += kNr) {
    tile.cols = std::min(kNr, b.rows - j);
    for (int at = 0; at < tile.cols; ++at) columns[at] = c.column(j + at);
    int i = std::max(0, diagonal.first + j * diagonal.slope);
    if (granule > 1) i -= i % kMr<R>;
    for (; i < a.rows; i += kMr<R>) {
      tile.rows = std::min(kMr<R>, a.rows - i);
      multiply_tile(a.data + i * a.start_step, a.depth_step, b.data + j * b.start_step, b, depth,
                    tile);
      subtract_tile(tile, columns.data(), i, c.scatter.rows);
    }
  }
}

template <class T>
constexpr int kParts = kIsComplex<T> ? 2 : 1;

/// A complex column a becomes two real ones, a and i a.
template <class T, class R = Real<T>>
MicroPanels<R> pack_a(const Block<const T>& a, R* packed) {
  constexpr int kHeight = kMr<R>;
  const int rows = kParts<T> * a.rows;
  const std::int64_t depth = kParts<T> * a.cols;
  for (int p = 0; p < a.cols; ++p) {
    const R* const from = reinterpret_cast<const R*>(a.column(p));
    for (int top = 0; top < rows; top += kHeight) {
      R* const to = packed + top * depth + kParts<T> * p * kHeight;
      const int height = std::min(kHeight, rows - top);
      for (int i = 0; i < height; i += kLanes<R>) {
        hn::Store(hn::LoadU(hn::ScalableTag<R>(), from + top + i), hn::ScalableTag<R>(), to + i);
      }
      for (int i = 0; kIsComplex<T> && i < height; i += 2) {
        to[kHeight + i] = -from[top + i + 1];
        to[kHeight + i + 1] = from[top + i];
      }
    }
  }
  return {packed, rows, 1, kHeight, depth};
}

/// A complex entry b becomes Re b and Im b, which multiply a and i a.
template <class T, class R = Real<T>>
MicroPanels<R> pack_b(const Block<const T>& b, Trans trans, R* packed) {
  const bool adjoint = trans == Trans::adjoint;
  const int rows = adjoint ? b.rows : b.cols;
  const int columns = adjoint ? b.cols : b.rows;
  const std::int64_t depth = kParts<T> * columns;
  for (int p = 0; p < columns; ++p) {
    for (int top = 0; top < rows; top += kNr) {
      R* const to = packed + top * depth + kParts<T> * p * kNr;
      if (!kIsComplex<T> && adjoint) {
        std::memcpy(to, &b(top, p), kNr * sizeof(R));
        continue;
      }
      for (int j = 0; j < std::min(kNr, rows - top); ++j) {
        const T factor = adjoint ? conjugate(b(top + j, p)) : b(p, top + j);
        to[j] = std::real(factor);
        if constexpr (kIsComplex<T>) to[kNr + j] = factor.imag();
      }
    }
  }
  return {packed, rows, 1, kNr, depth};
}

/// Rows [top, top + rows) of C, viewed as real rows. `spare` may receive their scatter indices.
template <class T, class R = Real<T>>
Destination<R> real_rows(const Destination<R>& c, int top, int rows, int* spare) {
  if (!kIsComplex<T> || !c.scatter.rows) return c.from(kParts<T> * top, 0);
  for (int i = 0; i < 2 * rows; ++i) spare[i] = 2 * c.scatter.rows[top + i / 2] + i % 2;
  return {c.data, c.stride, {spare, c.scatter.cols}};
}

template <class R>
R* packing_space() {
  thread_local Buffer<R> space(std::int64_t{tuning::kGemmKc} * (tuning::kGemmMc + tuning::kGemmNc));
  return space.data();
}

template <class T, class R = Real<T>>
void gemm_packed(const GemmOperands<T>& product, const Destination<R>& c) {
  constexpr int kDepth = tuning::kGemmKc / kParts<T>;
  constexpr int kRows = tuning::kGemmMc / kParts<T>;
  R* const left = packing_space<R>();
  R* const right = left + tuning::kGemmKc * tuning::kGemmMc;
  std::array<int, tuning::kGemmMc> spare;  // NOLINT(*-member-init)
  const int slope = product.uplo == Uplo::lower ? 1 : 0;
  for (int j = 0; j < product.cols(); j += tuning::kGemmNc) {
    const int j_end = std::min(j + tuning::kGemmNc, product.cols());
    for (int p = 0; p < product.depth(); p += kDepth) {
      const int p_end = std::min(p + kDepth, product.depth());
      const MicroPanels<R> b =
          pack_b(product.trans == Trans::adjoint ? product.b.rows_in(j, j_end).cols_in(p, p_end)
                                                 : product.b.cols_in(j, j_end).rows_in(p, p_end),
                 product.trans, right);
      for (int i = slope * j; i < product.rows(); i += kRows) {
        const auto a = product.a.rows_in(i, std::min(i + kRows, product.rows())).cols_in(p, p_end);
        macro_kernel(pack_a(a, left), b, kParts<T> * a.cols,
                     {kParts<T> * (slope * j - i), kParts<T> * slope},
                     real_rows<T>(c, i, a.rows, spare.data()).from(0, j));
      }
    }
  }
}

template <class R>
void gemm_unpacked(const GemmOperands<R>& product, const Destination<R>& c) {
  constexpr int kDepth = tuning::kGemmUnpackedKc;
  const bool adjoint = product.trans == Trans::adjoint;
  const std::int64_t row_step = adjoint ? 1 : product.b.stride;
  const std::int64_t depth_step = adjoint ? product.b.stride : 1;
  const int step = product.depth() > 4 * kDepth && !c.scatter.rows ? kDepth : product.depth();
  for (int p = 0; p < product.depth(); p += step) {
    macro_kernel<R>(
        {product.a.column(p), product.rows(), 1, product.a.stride, 1},
        {product.b.data + p * depth_step, product.cols(), row_step, depth_step, row_step},
        std::min(step, product.depth() - p), {0, product.uplo == Uplo::lower ? 1 : 0}, c);
  }
}

template <class T>
HWY_INLINE void gemm_any(const GemmOperands<T>& product, const Block<T>& c,
                         const ScatterIndices& scatter) {
  const Destination<Real<T>> to{reinterpret_cast<Real<T>*>(c.data), kParts<T> * c.stride, scatter};
  if constexpr (!kIsComplex<T>) {
    if (std::min(product.rows(), product.cols()) < tuning::kGemmMinPackedSide ||
        product.depth() < tuning::kGemmMinPackedDepth) {
      return gemm_unpacked(product, to);
    }
  }
  gemm_packed(product, to);
}

#define TREADLE_ENTRY(name, T)                                                                  \
  void name(const GemmOperands<T>& product, const Block<T>& c, const ScatterIndices& scatter) { \
    gemm_any(product, c, scatter);                                                              \
  }
TREADLE_ENTRY(gemm_float, float)
TREADLE_ENTRY(gemm_double, double)
TREADLE_ENTRY(gemm_complex_float, std::complex<float>)
TREADLE_ENTRY(gemm_complex_double, std::complex<double>)
#undef TREADLE_ENTRY

}  // namespace
}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treadle::detail {

#define TREADLE_DISPATCH(name, T)                                                               \
  HWY_EXPORT(name);                                                                             \
  template <>                                                                                   \
  void gemm(const GemmOperands<T>& product, const Block<T>& c, const ScatterIndices& scatter) { \
    HWY_DYNAMIC_DISPATCH(name)(product, c, scatter);                                            \
  }
TREADLE_DISPATCH(gemm_float, float)
TREADLE_DISPATCH(gemm_double, double)
TREADLE_DISPATCH(gemm_complex_float, std::complex<float>)
TREADLE_DISPATCH(gemm_complex_double, std::complex<double>)

}  // namespace treadle::detail
#endif
