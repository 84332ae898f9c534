#include "direct/dense/trapezoid.hpp"

#include <vector>

#include "direct/dense/gemm.hpp"

namespace treadle::detail {
namespace {

template <Scalar F>
struct Strip {
  Strip(const Trapezoid<F>& whole, int first)
      : width(std::min(kStrip, whole.cols - first)),
        triangle(whole.data + whole.entries_before(first)),
        below{triangle + width * (width - 1) / 2, whole.rows - first - width, width,
              whole.rows - first - width} {}

  F& operator()(int i, int j) const { return triangle[i * (i - 1) / 2 + j]; }

  /// For gemm, which takes one type. It lasts until this thread asks for the next.
  Block<const Wide<F>> widened() const {
    if constexpr (kIsSingle<F>) {
      thread_local std::vector<Wide<F>> space;
      space.resize(std::max<std::size_t>(space.size(), below.rows * width + kBlockPadding));
      std::copy_n(below.data, below.rows * width, space.begin());
      return {space.data(), below.rows, width, below.stride};
    } else {
      return below;
    }
  }

  int width;
  F* triangle;
  Block<F> below;
};

/// to -= factor from
template <Scalar W>
void subtract_multiple(W* __restrict to, W factor, const W* from, int size) {
  for (int v = 0; v < size; ++v) to[v] -= times(factor, from[v]);
}

}  // namespace

template <Scalar F>
void Trapezoid<F>::pack(const Block<F>& from, int begin, int end, const F* scales) const {
  for (int first = begin; first < end; first += kStrip) {
    const Strip<F> strip(*this, first);
    for (int j = 0; j < strip.width; ++j) {
      const F* const column = &from(first, first + j);
      const F scale = scales ? scales[first + j] : F{1};
      for (int i = j + 1; i < strip.width; ++i) strip(i, j) = times(column[i], scale);
      if (!scales) {
        std::copy_n(column + strip.width, strip.below.rows, strip.below.column(j));
        continue;
      }
      std::transform(column + strip.width, column + rows - first, strip.below.column(j),
                     [=](F value) { return times(value, scale); });
    }
  }
}

template <Scalar F>
void Trapezoid<F>::forward(const Block<Wide<F>>& x, const ColumnKernels<F>& kernels) const {
  using W = Wide<F>;
  for (int first = 0; first < cols; first += kStrip) {
    const Strip<F> strip(*this, first);
    const Block<W> own = x.cols_in(first, first + strip.width);
    if (x.stride == 1) {
      for (int i = 1; i < strip.width; ++i) {
        W rest = own.data[i];
        for (int j = 0; j < i; ++j) rest -= times(W(strip(i, j)), own.data[j]);
        own.data[i] = rest;
      }
      kernels.subtract_columns(strip.below, own.data, own.data + strip.width);
      continue;
    }
    for (int i = 1; i < strip.width; ++i) {
      for (int j = 0; j < i; ++j)
        subtract_multiple<W>(own.column(i), strip(i, j), own.column(j), x.rows);
    }
    gemm<W>({own, strip.widened()}, x.cols_from(first + strip.width));
  }
}

template <Scalar F>
void Trapezoid<F>::backward(const Block<Wide<F>>& x, const ColumnKernels<F>& kernels) const {
  using W = Wide<F>;
  for (int first = (cols + kStrip - 1) / kStrip * kStrip - kStrip; first >= 0; first -= kStrip) {
    const Strip<F> strip(*this, first);
    const Block<W> own = x.cols_in(first, first + strip.width);
    if (x.stride == 1) {
      kernels.subtract_dots(strip.below, own.data + strip.width, own.data);
      for (int j = strip.width - 1; j-- > 0;) {
        W rest = own.data[j];
        for (int i = strip.width; --i > j;) rest -= times(W(strip(i, j)), own.data[i]);
        own.data[j] = rest;
      }
      continue;
    }
    gemm<W>({x.cols_from(first + strip.width), strip.widened(), Uplo::full, Trans::none}, own);
    for (int i = strip.width; i-- > 1;) {
      for (int j = 0; j < i; ++j)
        subtract_multiple<W>(own.column(j), strip(i, j), own.column(i), x.rows);
    }
  }
}

#define TREADLE_INSTANTIATE(F) template struct Trapezoid<F>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
