// A scan in three steps: total each block, scan the totals, scan each block from its carry.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <treadle/core/error.hpp>
#include <treadle/core/monoid.hpp>
#include <treadle/core/overlap.hpp>
#include <treadle/core/team.hpp>

namespace treadle::detail {

enum class ScanKind : std::uint8_t { inclusive, exclusive };

// Fixed, so that floating-point totals are grouped alike at any thread count.
inline constexpr std::int64_t kScanBlock = 1 << 14;

// Wrapping sums on vector lanes; they serve signed integers too.
void scan_on_lanes(ScanKind kind, std::span<const std::uint32_t> in, std::uint32_t* out,
                   std::uint32_t carry);
void scan_on_lanes(ScanKind kind, std::span<const std::uint64_t> in, std::uint64_t* out,
                   std::uint64_t carry);

template <class From, class To, class Op>
concept SumOnLanes =
    std::same_as<From, To> && (std::same_as<Op, Sum> || std::same_as<Op, std::plus<>>) &&
    (std::same_as<To, std::int32_t> || std::same_as<To, std::uint32_t> ||
     std::same_as<To, std::int64_t> || std::same_as<To, std::uint64_t>);

template <class From, class To, class Op>
To block_total(std::span<const From> in, const Op& op) {
  auto total = static_cast<To>(in.front());
  for (const From& value : in.subspan(1)) total = op(total, static_cast<To>(value));
  return total;
}

template <ScanKind kind, class From, class To, class Op>
void scan_block(std::span<const From> in, To* out, const std::optional<To>& carry, const Op& op) {
  if constexpr (SumOnLanes<From, To, Op>) {
    scan_on_lanes(kind, in, out, carry.value_or(0));
  } else {
    // Only the first block of an inclusive scan has no carry.
    To total = carry ? *carry : static_cast<To>(in.front());
    if (!carry) {
      *out++ = total;
      in = in.subspan(1);
    }
    for (const From& value : in) {
      To next = op(total, static_cast<To>(value));
      *out++ = kind == ScanKind::inclusive ? next : total;
      total = std::move(next);
    }
  }
}

template <ScanKind kind, class From, class To, class Op>
void scan_in_blocks(std::span<const From> in, std::span<To> out, const std::optional<To>& init,
                    const Op& op, const Team& team) {
  const std::int64_t size = std::ssize(in);
  const std::int64_t blocks = ceil_div(size, kScanBlock);
  const auto block_of = [&](std::int64_t b) {
    return in.subspan(b * kScanBlock, std::min(kScanBlock, size - b * kScanBlock));
  };
  std::vector<std::optional<To>> carries(blocks, init);
  team.for_each(blocks - 1,
                [&](std::int64_t b) { carries[b + 1] = block_total<From, To>(block_of(b), op); });
  for (std::int64_t b = 1; b < blocks; ++b) {
    const std::optional<To>& before = carries[b - 1];
    std::optional<To>& carry = carries[b];
    if (before && carry) carry = op(*before, *carry);
  }
  team.for_each(blocks, [&](std::int64_t b) {
    scan_block<kind>(block_of(b), out.data() + b * kScanBlock, carries[b], op);
  });
}

template <ScanKind kind, class From, class To, class Op>
void scan(std::span<const From> in, std::span<To> out, const std::optional<To>& init, const Op& op,
          const Team& team) {
  if (in.size() != out.size()) {
    throw Error("a scan of " + std::to_string(in.size()) + " values cannot fill an output of " +
                std::to_string(out.size()));
  }
  const bool in_place =
      static_cast<const void*>(in.data()) == out.data() && in.size_bytes() == out.size_bytes();
  if (!in_place && overlap(in, out)) {
    throw Error("the input and output of a scan must be the same array, or not overlap");
  }
  if (in.empty()) return;

  if constexpr (SumOnLanes<From, To, Op> && std::signed_integral<To>) {
    using Bits = std::make_unsigned_t<To>;
    scan<kind, Bits, Bits>({reinterpret_cast<const Bits*>(in.data()), in.size()},
                           {reinterpret_cast<Bits*>(out.data()), out.size()},
                           static_cast<Bits>(init.value_or(0)), op, team);
  } else if (std::ssize(in) <= kScanBlock) {
    scan_block<kind>(in, out.data(), init, op);
  } else {
    scan_in_blocks<kind>(in, out, init, op, team.sized_for(std::ssize(in)));
  }
}

}  // namespace treadle::detail
