#pragma once

#include "sparse/formats/block_pattern.hpp"
#include "sparse/formats/format.hpp"

namespace treadle::detail {

/// Consecutive nodes of a matrix whose blocks each hold their values row by row.
template <class T>
struct BlockStrip {
  const BlockPattern* pattern;
  const T* values;
  std::int64_t first_node;
  std::int64_t end_node;
  /// In a symmetric matrix each block also adds to the rows of its columns. From `first_own` on,
  /// those are rows of y that this thread has already set. A block that starts in an earlier
  /// column j adds to `spill[j - first_own]` and on.
  std::int64_t first_own = 0;
  T* spill = nullptr;
};

/// Sets the strip's rows of y. Returns their part of the dot product.
double multiply_strip(const BlockStrip<float>& strip, const Operands<float>& operands);
double multiply_strip(const BlockStrip<double>& strip, const Operands<double>& operands);

}  // namespace treadle::detail
