#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include <treadle/core/monoid.hpp>
#include <treadle/scan/detail/arrays.hpp>
#include <treadle/scan/detail/carry.hpp>
#include <treadle/scan/detail/scanner.hpp>
#include <treadle/scan/options.hpp>

namespace treadle {

/// Running sums of values that keep changing. It is built in O(n), and each call takes O(log n).
template <class T>
class FenwickTree {
 public:
  /// `size` zeros.
  explicit FenwickTree(std::int64_t size = 0) {
    detail::check_index("the size", size, INT64_MAX);
    sums_.resize(size);
  }

  template <detail::Array Values>
  explicit FenwickTree(const Values& values, ThreadOptions options = {})
      : sums_(std::ranges::begin(values), std::ranges::end(values)) {
    // The rising half of the work-efficient scan: within blocks, and then on their last elements.
    const detail::Team team = detail::Team(options.threads).sized_for(2 * size());
    team.for_ranges(size(), detail::kScanBlock,
                    [&](std::int64_t begin, std::int64_t end) { rise(begin, end, 1); });
    rise(0, size(), detail::kScanBlock);
  }

  std::int64_t size() const { return std::ssize(sums_); }

  /// values[index] += change
  void add(std::int64_t index, const T& change) {
    detail::check_index("the index", index, size() - 1);
    for (std::int64_t n = index + 1; n <= size(); n += span_of(n)) add_to(n, change);
  }

  /// The sum of the first `count` values.
  T prefix(std::int64_t count) const {
    detail::check_index("the count", count, size());
    // From the longest span down, as `search` adds them, so that the two round alike.
    Total sum{};
    for (std::int64_t n = 0; n < count;) {
      n += static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(count - n));
      sum = Sum{}(sum, sums_[n - 1]);
    }
    return static_cast<T>(sum);
  }

  /// The index i with prefix(i) <= target < prefix(i + 1), or size() if the total is no more than
  /// `target`. No value may be negative. A target drawn evenly below the total picks an index by
  /// its weight, to within the rounding of sums in double precision.
  std::int64_t search(const T& target) const {
    std::int64_t count = 0;
    Total sum{};
    for (auto step = static_cast<std::int64_t>(std::bit_floor(sums_.size())); step > 0; step /= 2) {
      if (count + step > size()) continue;
      const Total further = Sum{}(sum, sums_[count + step - 1]);
      if (target < static_cast<T>(further)) continue;
      sum = further;
      count += step;
    }
    return count;
  }

 private:
  using Total = detail::Accumulator<T>;

  static std::int64_t span_of(std::int64_t n) { return n & -n; }

  void add_to(std::int64_t n, const Total& change) { sums_[n - 1] = Sum{}(sums_[n - 1], change); }

  void rise(std::int64_t begin, std::int64_t end, std::int64_t stride) {
    for (std::int64_t n = begin + stride; n < end; n += stride) {
      if (n + span_of(n) <= end) add_to(n + span_of(n), sums_[n - 1]);
    }
  }

  std::vector<Total> sums_;  // element n - 1 sums the span_of(n) values that end there
};

template <detail::Array Values>
FenwickTree(const Values&, ThreadOptions = {}) -> FenwickTree<detail::ValueOf<Values>>;

}  // namespace treadle
