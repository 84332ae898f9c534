// Counts become offsets, and offsets cut work into equal parts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include <treadle/scan/blocked.hpp>

namespace treadle::detail {

/// Turns n counts, followed by one spare element, into n + 1 offsets. Returns the total.
inline std::int64_t counts_to_offsets(std::span<std::int64_t> counts, const Team& team) {
  counts.back() = 0;
  scan<ScanKind::exclusive, std::int64_t, std::int64_t>(counts, counts, 0, Sum{}, team);
  return counts.back();
}

/// Cuts items into `parts` runs of about equal weight, given the offsets of their weights.
/// Part p holds the items from result[p] up to result[p + 1], and may be empty.
inline std::vector<std::int64_t> split_evenly(std::span<const std::int64_t> offsets,
                                              std::int64_t parts) {
  std::vector<std::int64_t> bounds(parts + 1, std::ssize(offsets) - 1);
  const std::int64_t total = offsets.back();
  for (std::int64_t p = 0; p < parts; ++p) {
    const std::int64_t target = total / parts * p + total % parts * p / parts;
    auto cut = std::ranges::lower_bound(offsets, target);
    if (cut != offsets.begin() && target - cut[-1] < *cut - target) --cut;
    bounds[p] = cut - offsets.begin();
  }
  return bounds;
}

}  // namespace treadle::detail
