// Numbers the distinct keys of an array from 0, as they first appear. pandas calls it factorize.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <treadle/core/buffer.hpp>
#include <treadle/core/team.hpp>

#include "core/hash.hpp"
#include "scan/tuning.hpp"

namespace treadle::detail {

/// A hash table with linear probing, which is at most half full.
class GroupTable {
 public:
  /// Replaces the hash of each key with the number of its group, and returns how many groups there
  /// are. `same(i, j)` compares the keys at two places whose hashes are equal.
  template <class Same>
  static std::int64_t number(std::span<std::uint64_t> hashes, const Same& same) {
    GroupTable table;
    const std::int64_t size = std::ssize(hashes);
    for (std::int64_t i = 0; i < size; ++i) {
      if (i + tuning::kGroupsAhead < size)
        __builtin_prefetch(&table.slots_[hashes[i + tuning::kGroupsAhead] & table.mask_]);
      Slot& slot =
          table.find(hashes[i], [&](std::int64_t group) { return same(table.firsts_[group], i); });
      hashes[i] = slot.group >= 0 ? slot.group : table.insert(slot, hashes[i], i);
    }
    return std::ssize(table.firsts_);
  }

 private:
  struct Slot {
    std::uint64_t hash = 0;
    std::int64_t group = -1;
  };

  /// The slot of the group that `matches`, or else the empty one where it belongs.
  template <class Matches>
  Slot& find(std::uint64_t hash, const Matches& matches) {
    for (std::uint64_t at = hash;; ++at) {
      Slot& slot = slots_[at & mask_];
      if (slot.group < 0 || (slot.hash == hash && matches(slot.group))) return slot;
    }
  }

  std::int64_t insert(Slot& empty, std::uint64_t hash, std::int64_t place);

  std::uint64_t mask_ = 1023;
  Buffer<Slot> slots_{static_cast<std::int64_t>(mask_ + 1), Slot()};
  std::vector<std::int64_t> firsts_;  // the place where each group first appears
};

/// For keys of `width` bytes each, which are equal if their bytes are. Returns the count of groups.
std::int64_t number_groups(const std::byte* keys, std::size_t width,
                           std::span<std::uint64_t> groups, const Team& team);

}  // namespace treadle::detail
