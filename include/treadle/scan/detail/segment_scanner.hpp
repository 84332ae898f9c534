// Makes a scanner for segments out of one for a whole array.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include <treadle/scan/detail/choose.hpp>

namespace treadle::detail {

/// A byte for each element of a block, which is not zero where a segment starts.
using HeadBytes = std::array<std::uint8_t, kScanBlock>;

template <class Flag>
struct HeadsFromFlags {
  const Flag* flags;

  const std::uint8_t* of(Range block, HeadBytes& room) const {
    if constexpr (std::integral<Flag> && sizeof(Flag) == 1) {
      return reinterpret_cast<const std::uint8_t*>(flags + block.begin);
    } else {
      std::transform(flags + block.begin, flags + block.end, room.begin(),
                     [](const Flag& flag) { return static_cast<bool>(flag); });
      return room.data();
    }
  }
};

template <class Key>
struct HeadsFromKeys {
  const Key* keys;

  const std::uint8_t* of(Range block, HeadBytes& room) const {
    const Key* const own = keys + block.begin;
    room.front() = block.begin == 0 || !(own[0] == own[-1]);
    std::transform(own + 1, own + block.size(), own, room.begin() + 1,
                   [](const Key& key, const Key& before) { return !(key == before); });
    return room.data();
  }
};

/// Only the elements before a block's first head, its lead, depend on earlier blocks. The rest are
/// written when the block is totalled.
template <class Plain, class Heads>
struct SegmentScanner {
  using Carry = typename Plain::Carry;
  struct Total {
    bool restarts;
    typename Plain::Total since_head;
  };
  static constexpr double kCyclesPerElement = std::max(Plain::kCyclesPerElement, 0.5);

  Plain plain;
  Heads heads;
  Carry init;
  std::int32_t* leads;  // the length of each block's

  Total total(Range block) const {
    HeadBytes room;
    const std::uint8_t* const own = heads.of(block, room);
    const std::int64_t lead = block.begin == 0 ? 0 : zeros_at(own, block.size());
    leads[block.begin / kScanBlock] = static_cast<std::int32_t>(lead);
    if (lead == block.size()) return {false, plain.total(block)};
    return {true, plain.segments({block.begin + lead, block.end}, own + lead, init)};
  }

  void absorb(Carry& carry, const Total& total) const {
    if (total.restarts) carry = init;
    plain.absorb(carry, total.since_head);
  }

  void finish(Range block, const Carry& carry) const {
    const std::int64_t lead = leads[block.begin / kScanBlock];
    if (lead > 0) plain.finish({block.begin, block.begin + lead}, carry);
  }

 private:
  static std::int64_t zeros_at(const std::uint8_t* bytes, std::int64_t size) {
    constexpr std::array<std::uint8_t, 32> kZeros{};
    constexpr std::int64_t kStep = kZeros.size();
    std::int64_t i = 0;
    while (i + kStep <= size && std::memcmp(bytes + i, kZeros.data(), kStep) == 0) i += kStep;
    while (i < size && bytes[i] == 0) ++i;
    return i;
  }
};

/// `marks` is the array that `Heads` reads.
template <ScanKind kind, template <class> class Heads, class Mark, class From, class To, class Op>
void scan_segments(const char* name, std::span<const Mark> marks, std::span<const From> in,
                   std::span<To> out, const std::optional<To>& init, const Op& op,
                   const Team& team) {
  check_output(in, out);
  check_length(name, marks.size(), in.size());
  check_apart(name, marks, out);
  const std::int64_t size = std::ssize(in);
  const auto plain = scanner_for<kind>(in, out.data(), op);
  using Scanner = SegmentScanner<decltype(plain), Heads<Mark>>;

  if (size > kScanBlock) {
    std::vector<std::int32_t> leads(scan_blocks(size));
    const Scanner scanner{plain, {marks.data()}, plain.start(init), leads.data()};
    single_pass(scanner, size, scanner.init, team_for_scan<Scanner>(size, team));
  } else if (size > 0) {
    HeadBytes room;
    plain.segments({0, size}, Heads<Mark>{marks.data()}.of({0, size}, room), plain.start(init));
  }
}

}  // namespace treadle::detail
