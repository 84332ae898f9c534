// Segmented prefix sums by head flags, without branches.
#if defined(TREADLE_SEGMENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TREADLE_SEGMENTS_INL
#undef TREADLE_SEGMENTS_INL
#else
#define TREADLE_SEGMENTS_INL
#endif

#include <treadle/core/prefetch.hpp>
#include <treadle/scan/detail/kernels.hpp>

#include "scan/simd/output-inl.hpp"
#include "scan/simd/prefixes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {

/// All ones in the lanes where a segment starts.
template <class D>
HWY_INLINE hn::Vec<D> load_heads(D d, const std::uint8_t* heads) {
  const hn::Rebind<std::uint32_t, D> d32;
  const hn::RebindToUnsigned<D> du;
  const auto words = hn::PromoteTo(d32, hn::LoadU(hn::Rebind<std::uint8_t, D>(), heads));
  const auto is_head = [&](auto flags) HWY_ATTR {
    return hn::BitCast(d, hn::Not(hn::VecFromMask(du, hn::Eq(flags, hn::Zero(du)))));
  };
  if constexpr (sizeof(hn::TFromD<D>) == 4) {
    return is_head(words);
  } else {
    return is_head(hn::PromoteTo(du, words));
  }
}

/// Sklansky's network, in which a lane adds nothing from below once it has met a head. `seen_head`
/// starts as the head flags, and ends as all ones from the first head on.
template <std::size_t kHalf = 1, class D>
HWY_INLINE hn::Vec<D> segmented_prefixes(D d, hn::Vec<D> v, hn::Vec<D>& seen_head) {
  if constexpr (kHalf >= hn::MaxLanes(D())) {
    return v;
  } else {
    v = hn::Add(hn::AndNot(seen_head, from_lower_half<kHalf>(d, v)), v);
    seen_head = hn::Or(seen_head, from_lower_half<kHalf>(d, seen_head));
    return segmented_prefixes<2 * kHalf>(d, v, seen_head);
  }
}

/// Writes the segmented prefixes of `range` to `own`. Takes and returns the open segment's total.
template <ScanKind kind, class T, class Total>
HWY_INLINE Total segment_totals(const T* in, const std::uint8_t* heads, Range range, Total open,
                                Total* own) {
  const hn::ScalableTag<Total> d;
  constexpr std::int64_t kLanes = hn::MaxLanes(d);
  auto before = hn::Set(d, open);
  std::int64_t i = range.begin;
  for (; i + kLanes <= range.end; i += kLanes) {
    prefetch(in + i, tuning::kScanBytesAhead);
    prefetch(heads + i, tuning::kScanBytesAhead / sizeof(T));
    const auto starts = load_heads(d, heads + i);
    auto seen_head = starts;
    const auto within = segmented_prefixes(d, load_as(d, in + i), seen_head);
    const auto sums = hn::Add(hn::AndNot(seen_head, before), within);
    hn::StoreU(kind == ScanKind::inclusive ? sums : hn::AndNot(starts, shifted(d, before, sums)), d,
               own + i);
    before = last_lane(d, sums);
  }
  for (open = hn::GetLane(before); i < range.end; ++i) {
    const Total kept = heads[i] != 0 ? 0 : open;
    open = kept + in[i];
    own[i] = kind == ScanKind::inclusive ? open : kept;
  }
  return open;
}

/// Alternates between reading a run and writing one.
template <class T, class Total = Accumulator<T>>
HWY_FLATTEN Total segments(const Segments<T, Sum>& given) {
  const Segments<T, Sum> s = given;
  HWY_ALIGN std::array<Total, kScanBlock> own;  // NOLINT(*-member-init): written before it is read
  BlockWriter<T, Sum> output(own.data(), s.init, s.out, s.size, s.bypass_cache);
  Total open{};
  for (std::int64_t i = 0; i < s.size + 2 * kRun; i += kRun) {
    const Range run{i, std::min(s.size, i + kRun)};
    open = s.kind == ScanKind::inclusive
               ? segment_totals<ScanKind::inclusive>(s.in, s.heads, run, open, own.data())
               : segment_totals<ScanKind::exclusive>(s.in, s.heads, run, open, own.data());
    if (i > 0) output.write_run();
  }
  output.flush();
  return open;
}

}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
