// A linear recurrence as a scan: a run of its steps is one affine map.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include <treadle/scan/detail/carry.hpp>
#include <treadle/scan/detail/scanner.hpp>

namespace treadle::detail {

template <class T>
T affine_step(T a, T y, T b) {
  return Sum{}(Product{}(a, y), b);
}

/// y -> slope y + offset
template <class T>
struct AffineMap {
  T slope{1};
  T offset{};

  void then(T a, T b) { *this = {Product{}(a, slope), affine_step(a, offset, b)}; }
  std::optional<T> operator()(T y) const { return affine_step(slope, y, offset); }
};

/// A product of many slopes leaves the range of floating point where y itself does not, so this map
/// knows when it cannot stand for its steps.
template <class T>
  requires kRounds<T>
struct AffineMap<T> {
  using Limits = std::numeric_limits<decltype(std::abs(T{}))>;
  static constexpr auto kLeastSlope = Limits::min() / Limits::epsilon();
  static constexpr int kMostCancelled = 16;

  T slope{1};
  T offset{};
  bool slope_is_bound = false;  // it was held above the subnormal numbers, which are very slow

  void then(T a, T b) {
    offset = a * offset + b;
    slope *= a;
    if (size_of(slope) < kLeastSlope) *this = {kLeastSlope, offset, true};
  }

  std::optional<T> operator()(T y) const {
    const T kept = slope * y;
    if (slope_is_bound) {
      return size_of(kept) <= Limits::epsilon() * size_of(offset) ? std::optional(offset)
                                                                  : std::nullopt;
    }
    const T next = kept + offset;
    const bool sound = std::isfinite(size_of(next)) &&
                       size_of(kept) <= kMostCancelled * std::max(size_of(next), size_of(y));
    return sound ? std::optional(next) : std::nullopt;
  }

 private:
  static auto size_of(T x) {
    if constexpr (std::floating_point<T>) {
      return std::abs(x);
    } else {
      return std::abs(x.real()) + std::abs(x.imag());
    }
  }
};

template <class T>
struct Recurrence {
  const T* a;
  const T* b;
  T* y;

  /// Threads compose the maps of as many runs as their caches hold, the maps give each run its
  /// start, and threads step through the runs from there.
  void solve(std::int64_t size, T carry, const Team& whole_team) const {
    const Team team = whole_team.one_a_processor().sized_for(kCyclesPerStep * size);
    const std::int64_t groups = size / kGroup;
    const std::int64_t round = std::min(groups, kGroupsInCache * team.size());
    std::vector<Abreast<AffineMap<T>>> maps(round);
    std::vector<Abreast<T>> starts(round);
    for (std::int64_t first = 0; first < groups; first += round) {
      const std::int64_t count = std::min(round, groups - first);
      team.for_each(count, [&](std::int64_t g) { maps[g] = compose((first + g) * kGroup); });
      for (std::int64_t g = 0; g < count; ++g) {
        for (int r = 0; r < kAbreast; ++r) {
          starts[g][r] = carry;
          const std::optional<T> next = maps[g][r](carry);
          carry = next ? *next : after_run((first + g) * kGroup + r * kSteps, carry);
        }
      }
      team.for_each(count, [&](std::int64_t g) { step_through((first + g) * kGroup, starts[g]); });
    }
    for (std::int64_t i = groups * kGroup; i < size; ++i) {
      y[i] = carry = affine_step(a[i], carry, b[i]);
    }
  }

 private:
  // Each step waits for the one before, so a thread takes several runs at once. Their length is no
  // power of two, which would put them all in the same cache sets.
  static constexpr int kAbreast = 4;
  static constexpr std::int64_t kSteps = 2000;
  static constexpr std::int64_t kGroup = kAbreast * kSteps;
  static constexpr std::int64_t kGroupsInCache = 4;
  static constexpr std::int64_t kCyclesPerStep = 2;

  template <class Each>
  using Abreast = std::array<Each, kAbreast>;

  Abreast<AffineMap<T>> compose(std::int64_t begin) const {
    Abreast<AffineMap<T>> maps;
    for (std::int64_t i = begin; i < begin + kSteps; ++i) {
      for (int r = 0; r < kAbreast; ++r) maps[r].then(a[i + r * kSteps], b[i + r * kSteps]);
    }
    return maps;
  }

  T after_run(std::int64_t begin, T value) const {
    for (std::int64_t i = begin; i < begin + kSteps; ++i) value = affine_step(a[i], value, b[i]);
    return value;
  }

  void step_through(std::int64_t begin, Abreast<T> values) const {
    for (std::int64_t i = begin; i < begin + kSteps; ++i) {
      for (int r = 0; r < kAbreast; ++r) {
        const std::int64_t k = i + r * kSteps;
        y[k] = values[r] = affine_step(a[k], values[r], b[k]);
      }
    }
  }
};

}  // namespace treadle::detail
