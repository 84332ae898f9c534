// Counts become offsets, and offsets cut work into equal parts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <treadle/scan/detail/choose.hpp>

namespace treadle::detail {

/// Turns n counts, followed by one spare element, into n + 1 offsets. Returns the total.
inline std::int64_t counts_to_offsets(std::span<std::int64_t> counts, const Team& team) {
  counts.back() = 0;
  scan_on<ScanKind::exclusive, std::int64_t, std::int64_t>(team, counts, counts, 0, Sum{});
  return counts.back();
}

/// Cuts `items` into `parts` runs of about equal weight, where `weight_before(i)` is the exclusive
/// scan of the weights. Part p holds the items from result[p] up to result[p + 1], and may be
/// empty.
template <class WeightBefore>
std::vector<std::int64_t> split_evenly(std::int64_t items, std::int64_t parts,
                                       const WeightBefore& weight_before) {
  std::vector<std::int64_t> bounds(parts + 1, items);
  const std::int64_t total = weight_before(items);
  for (std::int64_t p = 0; p < parts; ++p) {
    const std::int64_t target = total / parts * p + ceil_div(total % parts * p, parts);
    std::int64_t low = p == 0 ? 0 : bounds[p - 1];
    for (std::int64_t high = items; low < high;) {
      const std::int64_t middle = low + (high - low) / 2;
      if (weight_before(middle) < target) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    bounds[p] = low;
  }
  return bounds;
}

}  // namespace treadle::detail
