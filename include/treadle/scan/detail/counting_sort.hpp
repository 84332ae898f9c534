#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include <treadle/core/buffer.hpp>
#include <treadle/core/team.hpp>
#include <treadle/scan/detail/offsets.hpp>

namespace treadle::detail {

/// A stable sort of items by keys in [0, key_count): count, scan, place. Returns where each key's
/// items start, and then their total. `keys` is a span, or a view like one.
///
/// `move_items(begin, end, place)` must move each item i of that range, in order, to `place(i)`.
template <class Keys, class MoveItems>
Buffer<std::int64_t> counting_sort(const Keys& keys, std::int64_t key_count, const Team& whole_team,
                                   const MoveItems& move_items) {
  constexpr std::int64_t kCyclesPerItem = 8;
  constexpr std::int64_t kItemsPerCounter = 3;  // bounds the memory of the parts' histograms
  constexpr std::int64_t kKeyGrain = 1 << 14;
  const std::int64_t size = std::ssize(keys);
  const Team team = whole_team.sized_for(kCyclesPerItem * size);
  // A stable sort has one answer, so here the cut may follow the thread count.
  const auto parts =
      std::clamp<std::int64_t>(size / (kItemsPerCounter * key_count + 1), 1, team.size());
  const auto start_of = [&](std::int64_t part) { return size * part / parts; };

  Buffer<std::int64_t> counters(parts * key_count);
  team.for_each(parts, [&](std::int64_t part) {
    std::int64_t* const count = counters.data() + part * key_count;
    // NOLINTNEXTLINE(*-copy-initialization): a copy, which no count can be taken to change
    const Keys own = keys;
    std::fill_n(count, key_count, 0);
    for (auto i = start_of(part), end = start_of(part + 1); i < end; ++i) ++count[own[i]];
  });

  Buffer<std::int64_t> offsets(key_count + 1);
  team.for_ranges(key_count, kKeyGrain, [&](std::int64_t key, std::int64_t end) {
    for (; key < end; ++key) {
      std::int64_t before = 0;
      for (std::int64_t part = 0; part < parts; ++part) {
        before += std::exchange(counters[part * key_count + key], before);
      }
      offsets[key] = before;
    }
  });
  counts_to_offsets(offsets, team);

  team.for_each(parts, [&](std::int64_t part) {
    std::int64_t* const next = counters.data() + part * key_count;
    for (std::int64_t key = 0; key < key_count; ++key) next[key] += offsets[key];
    move_items(start_of(part), start_of(part + 1), [=](std::int64_t i) { return next[keys[i]]++; });
  });
  return offsets;
}

}  // namespace treadle::detail
