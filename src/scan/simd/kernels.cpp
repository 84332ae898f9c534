// Scans of whole blocks, a vector at a time.
#include <treadle/core/prefetch.hpp>
#include <treadle/scan/detail/kernels.hpp>

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/simd/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "scan/simd/prefixes-inl.hpp"
#include "scan/simd/segments-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {
namespace {

template <class T, class Op>
struct Scans {
  using Total = Accumulator<T, Op>;
  using Carry = CarryOf<T, Op>;
  using Vectors = hn::ScalableTag<Total>;
  using Singles = hn::CappedTag<Total, 1>;
  static constexpr std::int64_t kLanes = hn::MaxLanes(Vectors());
  static constexpr std::size_t kBytesAhead = 2048;

  /// Continues `sum` over the whole vectors from `i` on, calling `emit(d, i, running totals)`.
  template <ScanKind kind, class D, class Emit>
  static HWY_INLINE Total along(D d, const T* in, std::int64_t& i, std::int64_t end, Total sum,
                                const Emit& emit) {
    constexpr std::int64_t kStep = hn::MaxLanes(D());
    auto before = hn::Set(d, sum);
    for (; i + kStep <= end; i += kStep) {
      const auto own = prefixes<Op>(d, load_as(d, in + i));
      const auto sums = combine(Op{}, before, own);
      emit(d, i, kind == ScanKind::inclusive ? sums : shifted(d, before, sums));
      // The same value either way. Integers save an operation, and the others its latency.
      before = std::integral<T> ? last_lane(d, sums) : combine(Op{}, before, last_lane(d, own));
    }
    return hn::GetLane(before);
  }

  /// Moves `carry` over a range, which for a compensated sum is one run, and emits on the way.
  template <ScanKind kind, class Emit>
  static HWY_INLINE void advance(Carry& carry, const T* in, Range range, const Emit& emit) {
    const auto from = [&](Total sum, const auto& emit_own) HWY_ATTR {
      sum = along<kind>(Vectors(), in, range.begin, range.end, sum, emit_own);
      return along<kind>(Singles(), in, range.begin, range.end, sum, emit_own);
    };
    if constexpr (Compensated<T, Op>) {
      carry.absorb(from(0, [&, base = carry](auto d, std::int64_t i, auto own)
                               HWY_ATTR { emit(d, i, apply(d, base, own)); }));
    } else {
      carry.value = from(carry.value, emit);
    }
  }

  /// Emits a block's own running totals, and returns the last.
  template <ScanKind kind, class Emit>
  static HWY_INLINE Total walk(const T* in, Range block, const Emit& emit) {
    constexpr std::int64_t kStep = Compensated<T, Op> ? kRun : kScanBlock;
    Carry own;
    for (std::int64_t i = block.begin; i < block.end; i += kStep) {
      advance<kind>(own, in, {i, std::min(block.end, i + kStep)}, emit);
    }
    return own.value;
  }

  template <ScanKind kind>
  static HWY_FLATTEN void scan(const T* in, T* out, std::int64_t size, Carry carry) {
    if constexpr (RoundedSum<T, Op>) {
      // A carry of zero changes no bit, and short scans are spared it.
      if (size <= kRun && carry.value == 0) {
        Carry own;
        return advance<kind>(own, in, {0, size}, [out](auto d, std::int64_t i, auto sums) HWY_ATTR {
          store_as(d, sums, out + i);
        });
      }
      for (std::int64_t b = 0; b < scan_blocks(size); ++b) {
        carry.absorb(walk<kind>(in, scan_block(b, size),
                                [=](auto d, std::int64_t i, auto own)
                                    HWY_ATTR { store_as(d, apply(d, carry, own), out + i); }));
      }
    } else {
      advance<kind>(carry, in, {0, size}, [out](auto d, std::int64_t i, auto sums) HWY_ATTR {
        store_as(d, sums, out + i);
      });
    }
  }

  static HWY_FLATTEN Total total(const T* in, std::int64_t size) {
    const auto fetch = [in](auto, std::int64_t i, auto) HWY_ATTR { prefetch(in + i, kBytesAhead); };
    if constexpr (std::integral<T>) {
      const Vectors d;
      auto lanes = hn::Set(d, Carry{}.value);
      std::int64_t i = 0;
      for (; i + kLanes <= size; i += kLanes) {
        fetch(d, i, lanes);
        lanes = combine(Op{}, lanes, hn::LoadU(d, in + i));
      }
      Carry sum{hn::GetLane(last_lane(d, prefixes<Op>(d, lanes)))};
      for (; i < size; ++i) sum.absorb(in[i]);
      return sum.value;
    } else {
      return walk<ScanKind::inclusive>(in, {0, size}, fetch);
    }
  }

  /// out = carry op own, for a range that starts on a cache line or lies within one.
  static HWY_INLINE void write(const Total* own, const Carry& carry, T* out, Range range,
                               bool bypass_cache) {
    const Vectors d;
    const auto at = [&](std::int64_t i) HWY_ATTR { return apply(d, carry, hn::LoadU(d, own + i)); };
    std::int64_t i = range.begin;
    if constexpr (kLanes * sizeof(T) >= 16) {  // the least that can be streamed
      if (bypass_cache && range.size() == kRun) {
        for (; i < range.end; i += kLanes) {
          hn::Stream(narrowed<T>(d, at(i)), hn::Rebind<T, Vectors>(), out + i);
        }
      }
    }
    for (; i + kLanes <= range.end; i += kLanes) {
      if (!bypass_cache) prefetch(out + i, kBytesAhead);
      store_as(d, at(i), out + i);
    }
    for (; i < range.end; ++i) out[i] = static_cast<T>(carry.apply(own[i]));
  }

  /// Writes a run and reads a run in turn. Writing stays a run ahead, so the two share `prefixes`.
  static HWY_FLATTEN Total hand_over(const Handover<T, Op>& given) {
    const Handover<T, Op> h = given;
    Total* const fresh = h.prefixes + 1;
    const Total* const old = h.kind == ScanKind::inclusive ? fresh : h.prefixes;
    const auto to_line = static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(h.out) %
                                                   kCacheLine / sizeof(T));

    Carry own;
    Range written;
    for (std::int64_t i = -2 * kRun; i < std::max(h.in_size, h.out_size); i += kRun) {
      written = {written.end, std::min(h.out_size, to_line + i + 2 * kRun)};
      write(old, h.carry, h.out, written, h.bypass_cache);
      if (i < 0 || i >= h.in_size) continue;
      advance<ScanKind::inclusive>(own, h.in, {i, std::min(h.in_size, i + kRun)},
                                   [&](auto d, std::int64_t at, auto sums) HWY_ATTR {
                                     prefetch(h.in + at, kBytesAhead);
                                     hn::StoreU(sums, d, fresh + at);
                                   });
    }
    if (h.bypass_cache) hwy::FlushStream();
    return own.value;
  }
};

template <class T, class Op>
constexpr Kernels<T, Op> filled(Kernels<T, Op> kernels) {
  using Own = Scans<T, Op>;
  kernels = {Own::template scan<ScanKind::inclusive>, Own::template scan<ScanKind::exclusive>,
             Own::total, Own::hand_over};
  if constexpr (std::same_as<Op, Sum>) kernels.segments = segments<T>;
  return kernels;
}

template <class... Each>
constexpr KernelTable<Each...> filled(KernelTable<Each...>) {
  return {filled(Each{})...};
}

const AllKernels* all_kernels() {
  static constexpr AllKernels kAll = filled(AllKernels{});
  return &kAll;
}

}  // namespace
}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treadle::detail {

HWY_EXPORT(all_kernels);

std::atomic<const AllKernels*> chosen_kernels;

const AllKernels& choose_kernels() {
  const AllKernels* const all = HWY_DYNAMIC_DISPATCH(all_kernels)();
  chosen_kernels = all;
  return *all;
}

}  // namespace treadle::detail
#endif
