// The scanner for rounded sums that have no vector kernel: complex, long double, or converted.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include <treadle/scan/detail/carry.hpp>
#include <treadle/scan/detail/scanner.hpp>

namespace treadle::detail {

template <ScanKind kind, class From, class To>
struct SumScanner {
  using Total = Accumulator<To>;
  using Carry = CompensatedCarry<Total>;
  static constexpr double kCyclesPerElement = 4;

  const From* in;
  To* out;

  static Carry start(const std::optional<To>& init) { return {init.value_or(To{})}; }
  static To value_of(Carry carry) { return static_cast<To>(carry.value); }
  static void absorb(Carry& carry, Total total) { carry.absorb(total); }

  Total total(Range block) const {
    return walk(block, [](std::int64_t, Total) {});
  }

  /// Takes any number of blocks.
  void finish(Range blocks, Carry carry) const {
    const auto write = [&](std::int64_t i, Total own) {
      out[i] = static_cast<To>(carry.apply(own));
    };
    for (std::int64_t i = blocks.begin; i < blocks.end; i += kScanBlock) {
      carry.absorb(walk({i, std::min(blocks.end, i + kScanBlock)}, write));
    }
  }

  /// Scans segments, of which the first starts with `range`, and returns the last one's total.
  Total segments(Range range, const std::uint8_t* heads, const Carry& init) const {
    Total sum{};
    for (std::int64_t i = range.begin; i < range.end; ++i) {
      const Total before = heads[i - range.begin] != 0 ? Total{} : sum;
      sum = before + at(i);
      out[i] = static_cast<To>(kind == ScanKind::inclusive ? sum : init.apply(before));
    }
    return sum;
  }

 private:
  Total at(std::int64_t i) const { return static_cast<Total>(in[i]); }

  /// Calls `emit(i, the block's own running total)`, and returns the block's total.
  template <class Emit>
  Total walk(Range block, const Emit& emit) const {
    Carry runs;
    for (std::int64_t i = block.begin; i < block.end;) {
      Total sum{};
      for (const std::int64_t end = std::min(block.end, i + kRun); i < end; ++i) {
        const Total before = sum;
        sum += at(i);
        emit(i, runs.apply(kind == ScanKind::inclusive ? sum : before));
      }
      runs.absorb(sum);
    }
    return runs.value;
  }
};

}  // namespace treadle::detail
