#include "scan/group_numbers.hpp"

#include <cstring>
#include <utility>

namespace treadle::detail {
namespace {

constexpr std::size_t kWord = sizeof(std::uint64_t);

/// Keys of up to a word have distinct hashes.
std::uint64_t hash_of(const std::byte* key, std::size_t width) {
  std::uint64_t hash = 0;
  std::uint64_t word = 0;
  for (; width >= kWord; key += kWord, width -= kWord) {
    std::memcpy(&word, key, kWord);
    hash = mixed(hash ^ word);
  }
  if (width == 0) return hash;
  for (word = 0; width > 0;) word = word << 8 | std::to_integer<std::uint64_t>(key[--width]);
  return mixed(hash ^ word);
}

}  // namespace

std::int64_t GroupTable::insert(Slot& empty, std::uint64_t hash, std::int64_t place) {
  const std::int64_t group = std::ssize(firsts_);
  empty = {hash, group};
  firsts_.push_back(place);
  if (2 * group < slots_.size()) return group;
  const Buffer<Slot> old = std::exchange(slots_, Buffer<Slot>(2 * slots_.size(), Slot()));
  mask_ = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.group >= 0) find(slot.hash, [](std::int64_t) { return false; }) = slot;
  }
  return group;
}

std::int64_t number_groups(const std::byte* keys, std::size_t width,
                           std::span<std::uint64_t> groups, const Team& team) {
  const std::int64_t size = std::ssize(groups);
  team.sized_for(size).for_ranges(size, tuning::kHashGrain, [=](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) groups[i] = hash_of(keys + i * width, width);
  });
  return GroupTable::number(groups, [=](std::int64_t i, std::int64_t j) {
    return width <= kWord || std::memcmp(keys + i * width, keys + j * width, width) == 0;
  });
}

}  // namespace treadle::detail
