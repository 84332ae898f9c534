// The vectors and factors of a product.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/scalar.hpp"
#include "sparse/formats/lanes.hpp"

namespace treadle::detail {

/// y = alpha A x + beta y, for one vector.
template <Scalar T>
struct Operands {
  const T* x;
  T* y;
  std::int64_t rows;
  std::int64_t cols;
  T alpha = 1;
  T beta = 0;
  bool dot = false;  ///< also return conj(x) . y; asked only with alpha 1 and beta 0

  /// y[row] = alpha sum + beta y[row]. Returns the row's term of the dot product.
  double finish(std::int64_t row, T sum) const
    requires std::floating_point<T>
  {
    y[row] = beta == 0 ? alpha * sum : alpha * sum + beta * y[row];
    return dot ? x[row] * sum : 0;
  }
};

/// The same for K vectors, which a kernel takes together.
template <Scalar T, int K>
struct LaneOperands {
  using Row = Lanes<T, K>;

  const T* x;
  T* y;
  T alpha = 1;
  T beta = 0;
  bool dot = false;  ///< only of a single vector
  std::int64_t row_stride = K;
  std::int64_t x_stride = 1;  ///< from one vector to the next
  std::int64_t y_stride = 1;

  const T* x_row(std::int64_t j) const { return x + j * row_stride; }
  T* y_row(std::int64_t i) const { return y + i * row_stride; }

  [[gnu::always_inline]] Row x_at(std::int64_t j) const { return Row::load(x_row(j), x_stride); }

  [[gnu::always_inline]] Wide<T> finish(std::int64_t row, Row sum) const {
    if (alpha != T{1}) sum = alpha * sum;  // a complex 1 times an infinity would be NaN
    if (beta != T{}) sum += beta * Row::load(y_row(row), y_stride);
    sum.store(y_row(row), y_stride);
    if (K > 1 || !dot) return {};
    return from_parts<T>(real_dot(x[row], y[row]), imag_dot(x[row], y[row]));
  }
};

template <Scalar T>
LaneOperands<T, 1> as_lane(const Operands<T>& one) {
  return {one.x, one.y, one.alpha, one.beta, one.dot};
}

inline constexpr int kMaxLanes = 8;

/// Y = alpha A X + beta Y, for several vectors.
template <Scalar T>
struct VectorBlock {
  Operands<T> first;  ///< where X and Y start, and the size of A
  std::int64_t vectors;
  bool is_row_major;

  /// Of a column-major block.
  Operands<T> vector(std::int64_t v) const {
    Operands<T> one = first;
    one.x += v * first.cols;
    one.y += v * first.rows;
    return one;
  }

  /// A row-major block as one long vector.
  Operands<T> flattened() const {
    Operands<T> all = first;
    all.rows *= vectors;
    all.cols *= vectors;
    return all;
  }

  /// The K vectors from `v` on.
  template <int K>
  LaneOperands<T, K> lanes(std::int64_t v) const {
    const std::int64_t x_stride = is_row_major ? 1 : first.cols;
    const std::int64_t y_stride = is_row_major ? 1 : first.rows;
    return {first.x + v * x_stride,
            first.y + v * y_stride,
            first.alpha,
            first.beta,
            false,
            is_row_major ? vectors : 1,
            x_stride,
            y_stride};
  }

  /// Calls `kernel(LaneOperands)` for groups of 8, 4, 2 and 1 that cover the vectors in [v, end).
  template <int K = kMaxLanes, class Kernel>
  void for_lanes(const Kernel& kernel, std::int64_t v = 0, std::int64_t end = INT64_MAX) const {
    for (; v + K <= std::min(end, vectors); v += K) kernel(lanes<K>(v));
    if constexpr (K > 1) for_lanes<K / 2>(kernel, v, end);
  }
};

}  // namespace treadle::detail
