#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace treadle::detail {

/// The place that each of a row's distinct columns takes once they are sorted. A short row counts
/// them in vector lanes, which no branch can mispredict.
class Places {
 public:
  template <class KeyOf>
  void find(std::int64_t count, const KeyOf& key_of) {
    if (std::ssize(keys_) < count + kLanes) {
      keys_.resize(2 * count + kLanes);
      places_.resize(keys_.size());
    }
    for (std::int64_t k = 0; k < count; ++k) keys_[k] = key_of(k);
    count > kShort ? by_sorting(count) : by_counting(count);
  }

  std::int32_t key(std::int64_t k) const { return keys_[k]; }
  std::int32_t operator[](std::int64_t k) const { return places_[k]; }

 private:
  static constexpr int kShort = 200;
  static constexpr int kLanes = 8;

  void by_counting(std::int64_t count) {
    for (std::int64_t first = 0; first < count; first += kLanes) {
      std::array<std::int32_t, kLanes> below{};
      for (std::int64_t k = 0; k < count; ++k) {
#pragma omp simd
        for (int lane = 0; lane < kLanes; ++lane)
          below[lane] += keys_[k] < keys_[first + lane] ? 1 : 0;
      }
      std::ranges::copy(below, &places_[first]);
    }
  }

  void by_sorting(std::int64_t count) {
    pairs_.resize(count);
    for (std::int64_t k = 0; k < count; ++k) pairs_[k] = std::int64_t{keys_[k]} << 32 | k;
    std::ranges::sort(pairs_);
    for (std::int32_t place = 0; place < count; ++place)
      places_[static_cast<std::uint32_t>(pairs_[place])] = place;
  }

  std::vector<std::int32_t> keys_;
  std::vector<std::int32_t> places_;
  std::vector<std::int64_t> pairs_;
};

}  // namespace treadle::detail
