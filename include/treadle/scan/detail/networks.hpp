// Inclusive scans in place, as circuits: rounds of operations that do not depend on each other.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <treadle/core/team.hpp>
#include <treadle/scan/detail/scanner.hpp>

namespace treadle::detail {

/// In round k, x[j] = x[j - 2^k] op x[j] for all j >= 2^k.
template <class T, class Op>
void hillis_steele(std::span<T> x, const Op& op, const Team& team) {
  struct Boxed {  // since a std::vector<bool> is no array
    T value;
  };
  const std::int64_t n = std::ssize(x);
  std::vector<Boxed> copy(x.size(), Boxed{x.front()});
  const auto in_x = [&](std::int64_t j) -> T& { return x[j]; };
  const auto in_copy = [&](std::int64_t j) -> T& { return copy[j].value; };
  const auto round = [&](const auto& from, const auto& to, std::int64_t reach) {
    team.for_ranges(n, kScanBlock, [&](std::int64_t j, std::int64_t end) {
      for (; j < std::min(end, reach); ++j) to(j) = from(j);
      for (; j < end; ++j) to(j) = op(from(j - reach), from(j));
    });
  };
  for (std::int64_t reach = 1; reach < n; reach *= 4) {
    round(in_x, in_copy, reach);
    round(in_copy, in_x, 2 * reach);
  }
}

/// Combines neighbouring pairs, scans the results, and fills in the rest. The elements that take
/// part lie `stride` apart, and end runs of that length.
template <class T, class Op>
void work_efficient(std::span<T> x, const Op& op, const Team& team, std::int64_t stride = 1) {
  const std::int64_t n = std::ssize(x) / stride;
  if (n < 2) return;
  const auto add_to_every_other = [&](std::int64_t first) {
    const std::int64_t count = ceil_div(n - first, 2);
    team.for_ranges(count, kScanBlock, [&](std::int64_t k, std::int64_t end) {
      for (; k < end; ++k) {
        const std::int64_t j = (first + 2 * k + 1) * stride - 1;
        x[j] = op(x[j - stride], x[j]);
      }
    });
  };
  add_to_every_other(1);
  work_efficient(x, op, team, 2 * stride);
  add_to_every_other(2);
}

}  // namespace treadle::detail
