// SIMD scans of whole blocks.
#include <treadle/core/prefetch.hpp>
#include <treadle/scan/detail/kernels.hpp>

#include <algorithm>
#include <array>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/simd/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "scan/simd/output-inl.hpp"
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

  /// Continues `sum` over a range of at least one vector, calling `emit(d, i, running totals)`.
  template <ScanKind kind, class D, class Emit>
  static HWY_INLINE Total scan_vectors(D d, const T* in, Range range, Total sum, const Emit& emit) {
    constexpr std::int64_t kStep = hn::MaxLanes(D());
    VectorScan<kind, Op, D> running(sum);
    std::int64_t i = range.begin;
    for (; i + 2 * kStep <= range.end; i += kStep) emit(d, i, running.next(load_as(d, in + i)));
    const auto last_whole = running.next(load_as(d, in + i));
    // The tail is an overlapping vector, with the identity in the lanes that are already counted.
    // The last whole vector is emitted after it, and overwrites those lanes.
    if (const std::int64_t filled = i + 2 * kStep - range.end; kStep > 1 && filled < kStep) {
      const auto rest = hn::IfThenElse(hn::FirstN(d, filled), hn::Set(d, Carry{}.value),
                                       load_as(d, in + range.end - kStep));
      emit(d, range.end - kStep, running.next(rest));
    }
    emit(d, i, last_whole);
    return running.total();
  }

  /// The same for any range.
  template <ScanKind kind, class Emit>
  static HWY_INLINE Total scan_range(const T* in, Range range, Total sum, const Emit& emit) {
    if (range.size() >= kLanes) [[likely]]
      return scan_vectors<kind>(Vectors(), in, range, sum, emit);
    for (std::int64_t i = range.begin; i < range.end; ++i) {
      const Total before = std::exchange(sum, Op{}(sum, Total{in[i]}));
      emit(Singles(), i, hn::Set(Singles(), kind == ScanKind::inclusive ? sum : before));
    }
    return sum;
  }

  /// Moves `carry` over a range, which for a compensated sum is one run, and emits on the way.
  template <ScanKind kind, class Emit>
  static HWY_INLINE void advance(Carry& carry, const T* in, Range range, const Emit& emit) {
    if constexpr (Compensated<T, Op>) {
      const auto carried = [&, base = carry](auto d, std::int64_t i, auto own)
                               HWY_ATTR { emit(d, i, apply(d, base, own)); };
      carry.absorb(scan_range<kind>(in, range, 0, carried));
    } else {
      carry.value = scan_range<kind>(in, range, carry.value, emit);
    }
  }

  /// Emits a block's local prefixes, without a carry, and returns the last.
  template <ScanKind kind, class Emit>
  static HWY_INLINE Total local_scan(const T* in, Range block, const Emit& emit) {
    // Sums that round are cut into the same runs as in `hand_over`.
    constexpr std::int64_t kStep = RoundedSum<T, Op> ? kRun : kScanBlock;
    Carry own;
    for (std::int64_t i = block.begin; i < block.end; i += kStep) {
      advance<kind>(own, in, {i, std::min(block.end, i + kStep)}, emit);
    }
    return own.value;
  }

  /// Scans block by block, which rounds exactly as the threaded single pass does.
  template <ScanKind kind>
  static HWY_NOINLINE HWY_FLATTEN void scan_by_blocks(const T* in, T* out, std::int64_t size,
                                                      Carry carry) {
    for (std::int64_t b = 0; b < scan_blocks(size); ++b) {
      carry.absorb(local_scan<kind>(in, scan_block(b, size),
                                    [=](auto d, std::int64_t i, auto own)
                                        HWY_ATTR { store_as(d, apply(d, carry, own), out + i); }));
    }
  }

  template <ScanKind kind>
  static HWY_FLATTEN void scan(const T* in, T* out, std::int64_t size, Carry carry) {
    if constexpr (RoundedSum<T, Op>) {
      // A carry of zero changes no bit, and short scans are spared it.
      if (size > kRun || carry.value != 0) return scan_by_blocks<kind>(in, out, size, carry);
    }
    scan_range<kind>(in, {0, size}, carry.value, [out](auto d, std::int64_t i, auto sums) HWY_ATTR {
      store_as(d, sums, out + i);
    });
  }

  static HWY_FLATTEN Total total(const T* in, std::int64_t size) {
    const auto fetch = [in](auto, std::int64_t i, auto)
                           HWY_ATTR { prefetch(in + i, tuning::kScanBytesAhead); };
    if constexpr (std::integral<T>) {
      const Vectors d;
      auto lanes = hn::Set(d, Carry{}.value);
      std::int64_t i = 0;
      for (; i + kLanes <= size; i += kLanes) {
        fetch(d, i, lanes);
        lanes = combine(Op{}, lanes, hn::LoadU(d, in + i));
      }
      Carry sum{hn::GetLane(prefixes<Op>(d, lanes).total)};
      for (; i < size; ++i) sum.absorb(in[i]);
      return sum.value;
    } else {
      return local_scan<ScanKind::inclusive>(in, {0, size}, fetch);
    }
  }

  /// Software pipelining: writes the previous block's outputs while it scans the next one, a run at
  /// a time. Writing stays ahead of reading, so both can use the one array `prefixes`.
  static HWY_FLATTEN Total hand_over(const Handover<T, Op>& given) {
    const Handover<T, Op> h = given;
    Total* const fresh = h.prefixes + 1;
    BlockWriter<T, Op> output(h.kind == ScanKind::inclusive ? fresh : h.prefixes, h.carry, h.out,
                              h.out_size, h.bypass_cache);
    Carry own;
    for (std::int64_t i = -2 * kRun; i < std::max(h.in_size, h.out_size); i += kRun) {
      output.write_run();
      if (i < 0 || i >= h.in_size) continue;
      advance<ScanKind::inclusive>(own, h.in, {i, std::min(h.in_size, i + kRun)},
                                   [&](auto d, std::int64_t at, auto sums) HWY_ATTR {
                                     prefetch(h.in + at, tuning::kScanBytesAhead);
                                     hn::StoreU(sums, d, fresh + at);
                                   });
    }
    output.flush();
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
