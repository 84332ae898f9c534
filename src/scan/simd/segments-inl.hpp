// Sums that start again at each head, with no branch on the heads.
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

/// Sklansky's circuit, in which a lane takes nothing from below once it has met a head. `closed`
/// starts as the heads, and ends as all ones from the first head on.
template <std::size_t kHalf = 1, class D>
HWY_INLINE hn::Vec<D> segment_prefixes(D d, hn::Vec<D> v, hn::Vec<D>& closed) {
  if constexpr (kHalf >= hn::MaxLanes(D())) {
    return v;
  } else {
    v = hn::Add(hn::AndNot(closed, from_lower_half<kHalf>(d, v)), v);
    closed = hn::Or(closed, from_lower_half<kHalf>(d, closed));
    return segment_prefixes<2 * kHalf>(d, v, closed);
  }
}

/// Puts the totals within each segment of `range` into `own`. Takes and returns the open segment's.
template <ScanKind kind, class T, class Total>
HWY_INLINE Total segment_totals(const T* in, const std::uint8_t* heads, Range range, Total open,
                                Total* own) {
  const hn::ScalableTag<Total> d;
  constexpr std::int64_t kLanes = hn::MaxLanes(d);
  auto before = hn::Set(d, open);
  std::int64_t i = range.begin;
  for (; i + kLanes <= range.end; i += kLanes) {
    prefetch(in + i, kBytesAhead);
    prefetch(heads + i, kBytesAhead / sizeof(T));
    const auto starts = load_heads(d, heads + i);
    auto closed = starts;
    const auto within = segment_prefixes(d, load_as(d, in + i), closed);
    const auto sums = hn::Add(hn::AndNot(closed, before), within);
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

/// Reads a run and writes a run in turn.
template <class T, class Total = Accumulator<T>>
HWY_FLATTEN Total segments(const Segments<T, Sum>& given) {
  const Segments<T, Sum> s = given;
  HWY_ALIGN std::array<Total, kScanBlock> own;  // NOLINT(*-member-init): written before it is read
  Output<T, Sum> output(own.data(), s.init, s.out, s.size, s.bypass_cache);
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
