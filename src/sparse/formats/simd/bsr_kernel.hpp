#pragma once

#include "sparse/formats/bsr_pattern.hpp"
#include "sparse/formats/format.hpp"

namespace treadle::detail {

/// Consecutive block rows of a BSR matrix.
template <class T>
struct BsrStrip {
  const BsrPattern* pattern;
  const T* values;
  std::int64_t first_node;
  std::int64_t end_node;
  /// In a symmetric matrix, a block at column j also adds its transposed product to y[j] and on. If
  /// j < first_own, those rows are another thread's, and it adds to buffer[j - first_own].
  std::int64_t first_own = 0;
  T* buffer = nullptr;
  int vectors = 1;  ///< in a row of the buffer, and in a block of vectors

  /// Where column c of a block at column j adds its transposed product.
  template <int K>
  T* mirror_of(std::int64_t j, int c, const LaneOperands<T, K>& operands) const {
    return j < first_own ? buffer + (j + c - first_own) * vectors : operands.y_row(j + c);
  }
};

/// Sets the strip's rows of y. Returns their part of the dot product.
double multiply_strip(const BsrStrip<float>& strip, const Operands<float>& operands);
double multiply_strip(const BsrStrip<double>& strip, const Operands<double>& operands);

/// The same for a row-major block. `first` has the first four of its 4 or 8 vectors.
void multiply_by_fours(const BsrStrip<float>& strip, const LaneOperands<float, 4>& first);
void multiply_by_fours(const BsrStrip<double>& strip, const LaneOperands<double, 4>& first);

template <class T, int K>
  requires(K % 4 == 0)
void multiply_strip(BsrStrip<T> strip, const LaneOperands<T, K>& all) {
  strip.vectors = K;
  multiply_by_fours(strip, {all.x, all.y, all.alpha, all.beta, false, all.row_stride});
}

}  // namespace treadle::detail
