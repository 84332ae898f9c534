// BSR entry by entry, for rows that meet an infinity: padding times that would be NaN.
#pragma once

#include "sparse/formats/simd/bsr_kernel.hpp"

namespace treadle::detail {

/// Row r of a node times X. With kSymmetric, its blocks left of the diagonal also add their
/// transposes, to Y or to the strip's buffer.
template <bool kSymmetric, class T, int K>
[[gnu::noinline]] Lanes<T, K> block_row_times(const BsrStrip<T>& strip, std::int64_t node, int r,
                                              const LaneOperands<T, K> operands) {
  using Row = Lanes<T, K>;
  const BsrPattern& pattern = *strip.pattern;
  const int size = pattern.size;
  const Row own =
      kSymmetric ? operands.alpha * Row::load(operands.x_row(pattern.top(node) + r)) : Row();
  Row sum;
  for (std::int64_t b = pattern.offsets[node], end = pattern.offsets[node + 1]; b < end; ++b) {
    const std::int64_t j = pattern.columns[b];
    for (int c = 0; c < size; ++c) {
      if (!pattern.has_entry(b, r, c)) continue;
      const T value = strip.values[(b * size + r) * size + c];
      sum += value * Row::load(operands.x_row(j + c));
      if (kSymmetric && b + 1 < end) (value * own).add_to(strip.mirror_of(j, c, operands));
    }
  }
  return sum;
}

template <class T, int K>
[[gnu::noinline]] void multiply_entries(const BsrStrip<T> strip, std::int64_t node,
                                        const LaneOperands<T, K> operands) {
  const BsrPattern& pattern = *strip.pattern;
  for (std::int64_t row = pattern.first_rows[node]; row < pattern.first_rows[node + 1]; ++row) {
    const auto r = static_cast<int>(row - pattern.top(node));
    operands.finish(row, pattern.symmetric ? block_row_times<true>(strip, node, r, operands)
                                           : block_row_times<false>(strip, node, r, operands));
  }
}

}  // namespace treadle::detail
