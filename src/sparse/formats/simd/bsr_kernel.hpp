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
};

/// Sets the strip's rows of y. Returns their part of the dot product.
double multiply_strip(const BsrStrip<float>& strip, const Operands<float>& operands);
double multiply_strip(const BsrStrip<double>& strip, const Operands<double>& operands);

}  // namespace treadle::detail
