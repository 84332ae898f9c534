// Sorts by the highest digit until the pieces fit in cache, and each piece from the lowest digit
// up.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include <treadle/core/buffer.hpp>
#include <treadle/core/prefetch.hpp>
#include <treadle/scan/detail/counting_sort.hpp>

namespace treadle::detail {

template <class Key>
concept RadixKey = (std::integral<Key> && !std::same_as<Key, bool>) || std::same_as<Key, float> ||
                   std::same_as<Key, double>;

/// Unsigned bits that sort as the keys do. The two zeros are equal, and every NaN comes last.
template <RadixKey Key>
auto ordered_bits(Key key) {
  if constexpr (std::integral<Key>) {
    using Bits = std::make_unsigned_t<Key>;
    return static_cast<Bits>(static_cast<Bits>(key) -
                             static_cast<Bits>(std::numeric_limits<Key>::min()));
  } else {
    using Bits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;
    constexpr Bits kSign = Bits{1} << (8 * sizeof(Key) - 1);
    const auto bits = std::bit_cast<Bits>(key);
    const Bits size = bits & ~kSign;
    if (size > std::bit_cast<Bits>(std::numeric_limits<Key>::infinity())) return ~Bits{0};
    const Bits negative = Bits{0} - (bits >> (8 * sizeof(Key) - 1));
    return kSign + ((size ^ negative) - negative);
  }
}

struct NoValue {};

template <RadixKey Key, class Value>
struct Items {
  static constexpr bool kHasValues = !std::same_as<Value, NoValue>;
  static constexpr std::int64_t kBytes = sizeof(Key) + (kHasValues ? sizeof(Value) : 0);

  Key* keys;
  Value* values;

  Items from(std::int64_t i) const { return {keys + i, kHasValues ? values + i : nullptr}; }
  auto bits(std::int64_t i) const { return ordered_bits(keys[i]); }

  void put(std::int64_t at, const Items& source, std::int64_t i) const {
    keys[at] = source.keys[i];
    if constexpr (kHasValues) values[at] = source.values[i];
  }

  void copy(const Items& source, std::int64_t size) const {
    if (keys == source.keys) return;
    std::copy_n(source.keys, size, keys);
    if constexpr (kHasValues) std::copy_n(source.values, size, values);
  }
};

/// Sorts `size` items of `data` into `home`, which is `data` or `spare`.
template <class Items>
struct RadixSort {
  Items data;
  Items spare;
  Items home;
  std::int64_t size;

  void run(const Team& whole_team) const {
    if (size <= kFew) return by_insertion();
    const Team team = whole_team.sized_for(kCyclesPerItem * size);
    const std::uint64_t varying = varying_bits(team);
    if (varying == 0) return home.copy(data, size);
    if (size * Items::kBytes <= kCachedBytes) return from_lowest_digit(varying);
    from_highest_digit(std::max(0, static_cast<int>(std::bit_width(varying)) - kDigitBits), team);
  }

 private:
  static constexpr int kDigitBits = 8;
  static constexpr std::int64_t kDigits = 1 << kDigitBits;
  static constexpr std::int64_t kFew = 32;
  static constexpr std::int64_t kCachedBytes = 1 << 18;
  static constexpr std::int64_t kCyclesPerItem = 4;

  struct Digits {
    Items items;
    std::int64_t count;
    int shift;

    std::int64_t size() const { return count; }
    std::int64_t operator[](std::int64_t i) const { return (items.bits(i) >> shift) % kDigits; }
  };

  struct AnyBits {
    std::uint64_t bits = 0;
    AnyBits operator+(AnyBits other) const { return {bits | other.bits}; }
  };

  std::uint64_t varying_bits(const Team& team) const {
    const auto in_range = [items = data](std::int64_t i, std::int64_t end) {
      const auto first = items.bits(0);
      std::remove_const_t<decltype(first)> bits = 0;
      for (; i < end; ++i) bits |= items.bits(i) ^ first;
      return AnyBits{bits};
    };
    return team.sum_ranges(size, 4 * kScanBlock, in_range).bits;
  }

  void by_insertion() const {
    const Items other = home.keys == data.keys ? spare : data;
    other.copy(data, size);
    for (std::int64_t i = 0; i < size; ++i) {
      std::int64_t at = i;
      for (; at > 0 && home.bits(at - 1) > other.bits(i); --at) home.put(at, home, at - 1);
      home.put(at, other, i);
    }
  }

  void from_lowest_digit(std::uint64_t varying) const {
    Items from = data;
    Items to = spare;
    const std::int64_t count = size;
    while (varying != 0) {
      const Digits digits{from, count, std::countr_zero(varying)};
      std::array<std::uint32_t, kDigits> next{};
      for (std::int64_t i = 0; i < count; ++i) ++next[digits[i]];
      scan<ScanKind::exclusive, std::uint32_t, std::uint32_t>(next, next, 0, Sum{}, {});
      for (std::int64_t i = 0; i < count; ++i) to.put(next[digits[i]]++, from, i);
      std::swap(from, to);
      varying &= ~(std::uint64_t{kDigits - 1} << digits.shift);
    }
    home.copy(from, count);
  }

  void from_highest_digit(int shift, const Team& team) const {
    const auto move_items = [this](std::int64_t i, std::int64_t end, const auto place) {
      for (const Items from = data, to = spare; i < end; ++i) {
        const std::int64_t at = place(i);
        // There are more streams than a hardware prefetcher follows.
        prefetch(to.keys + at, kCacheLine);
        if constexpr (Items::kHasValues) prefetch(to.values + at, kCacheLine);
        to.put(at, from, i);
      }
    };
    const auto starts = counting_sort(Digits{data, size, shift}, kDigits, team, move_items);
    const auto piece = [&](std::int64_t digit) {
      const std::int64_t i = starts[digit];
      return RadixSort{spare.from(i), data.from(i), home.from(i), starts[digit + 1] - i};
    };
    const auto needs_team = [&](std::int64_t digit) {
      return piece(digit).size > std::max(kCachedBytes / Items::kBytes, size / (4 * team.size()));
    };
    for (std::int64_t digit = 0; digit < kDigits; ++digit) {
      if (needs_team(digit)) piece(digit).run(team);
    }
    team.as_they_come(kDigits, [&](std::int64_t digit) {
      if (!needs_team(digit)) piece(digit).run(Team(1));
    });
  }
};

template <RadixKey Key, class Value>
void radix_sort_items(const Items<Key, Value>& items, std::int64_t size, const Team& team) {
  Buffer<Key> keys(size);
  Buffer<Value> values(items.kHasValues ? size : 0);
  RadixSort<Items<Key, Value>>{items, {keys.data(), values.data()}, items, size}.run(team);
}

}  // namespace treadle::detail
