// The scanner for the types and operations that have vector kernels.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <treadle/scan/detail/kernels.hpp>
#include <treadle/scan/detail/loop_scanner.hpp>

namespace treadle::detail {

/// The type whose kernels serve T, if any do.
template <class T, class Op>
auto lane_type() {
  if constexpr (std::integral<T> && (sizeof(T) == 4 || sizeof(T) == 8)) {
    using Signed = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
    constexpr bool kCompares = std::same_as<Op, Min> || std::same_as<Op, Max>;
    return std::conditional_t<kCompares && std::signed_integral<T>, Signed,
                              std::make_unsigned_t<Signed>>{};
  } else if constexpr (std::floating_point<T>) {
    return T{};
  }
}

template <class T, class Op>
using LaneType = decltype(lane_type<T, Op>());

template <class T, class Op>
concept HasKernels = std::is_base_of_v<Kernels<LaneType<T, Op>, Op>, AllKernels>;

template <ScanKind kind, class T, class Op>
struct LaneScanner {
  using Lane = LaneType<T, Op>;
  using Total = Accumulator<Lane, Op>;
  using Carry = CarryOf<Lane, Op>;
  static constexpr double kCyclesPerElement = sizeof(Total) / (RoundedSum<T, Op> ? 16.0 : 48.0);
  // An output this large would leave the cache anyway, so it need not be read into it first.
  static constexpr std::size_t kBytesBeyondCache = 32 << 20;

  const Lane* in;
  Lane* out;
  bool bypass_cache;

  LaneScanner(const T* from, T* to, std::int64_t size)
      : in(reinterpret_cast<const Lane*>(from)),
        out(reinterpret_cast<Lane*>(to)),
        bypass_cache(from != to && size * sizeof(T) >= kBytesBeyondCache) {}

  static Carry start(const std::optional<T>& init) {
    return init ? Carry{static_cast<Total>(*init)} : Carry{};
  }
  static T value_of(Carry carry) { return static_cast<T>(carry.value); }
  static void absorb(Carry& carry, Total total) { carry.absorb(total); }

  Total total(Range block) const {
    return kernels<Lane, Op>().total(in + block.begin, block.size());
  }

  /// Takes any number of blocks.
  void finish(Range blocks, Carry carry) const {
    const Kernels<Lane, Op>& own = kernels<Lane, Op>();
    (kind == ScanKind::inclusive ? own.inclusive : own.exclusive)(
        in + blocks.begin, out + blocks.begin, blocks.size(), carry);
  }

  /// Scans segments, of which the first starts with `range`, and returns the last one's total.
  Total segments(Range range, const std::uint8_t* heads, const Carry& init) const {
    if constexpr (std::same_as<Op, Sum>) {
      return kernels<Lane, Op>().segments(
          {kind, bypass_cache, in + range.begin, heads, out + range.begin, range.size(), init});
    } else {
      const auto seed = kind == ScanKind::exclusive ? std::optional(init.value) : std::nullopt;
      return LoopScanner<kind, T, T, Op>{reinterpret_cast<const T*>(in), reinterpret_cast<T*>(out),
                                         Op{}}
          .segments(range, heads, seed);
    }
  }

  /// See single_pass.hpp.
  class Relay {
   public:
    explicit Relay(const LaneScanner& scanner) : scanner_(scanner) {
      prefixes_.front() = Carry{}.value;
    }

    void finish(Range block, const Carry& carry) { finish_and_total(block, carry, {}); }

    Total finish_and_total(Range block, const Carry& carry, Range next) {
      return kernels<Lane, Op>().hand_over({prefixes_.data(), kind, scanner_.bypass_cache,
                                            scanner_.out + block.begin, block.size(), carry,
                                            scanner_.in + next.begin, next.size()});
    }

   private:
    const LaneScanner& scanner_;
    std::array<Total, 1 + kScanBlock> prefixes_;
  };
};

}  // namespace treadle::detail
