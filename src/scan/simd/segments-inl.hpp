// Sums that start again at each head, with no branch on the heads.
#if defined(TREADLE_SEGMENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TREADLE_SEGMENTS_INL
#undef TREADLE_SEGMENTS_INL
#else
#define TREADLE_SEGMENTS_INL
#endif

#include <treadle/core/prefetch.hpp>
#include <treadle/scan/detail/scanner.hpp>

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

/// Scans the whole vectors from `i` on, and advances `i`. Takes and returns the open segment's sum.
template <ScanKind kind, class D, class T, class Total>
HWY_INLINE Total segment_vectors(D d, const T* in, const std::uint8_t* heads, T* out,
                                 std::int64_t& i, std::int64_t size, Total init, Total open) {
  constexpr std::int64_t kLanes = hn::MaxLanes(D());
  constexpr std::size_t kElementsAhead = 512;
  auto before = hn::Set(d, open);
  for (; i + kLanes <= size; i += kLanes) {
    prefetch(in + i, kElementsAhead * sizeof(T));
    prefetch(out + i, kElementsAhead * sizeof(T));
    prefetch(heads + i, 2 * kElementsAhead);
    const auto starts = load_heads(d, heads + i);
    auto closed = starts;
    const auto own = segment_prefixes(d, load_as(d, in + i), closed);
    const auto sums = hn::Add(hn::AndNot(closed, before), own);
    if constexpr (kind == ScanKind::inclusive) {
      store_as(d, sums, out + i);
    } else {
      store_as(d, hn::Add(hn::Set(d, init), hn::AndNot(starts, shifted(d, before, sums))), out + i);
    }
    before = last_lane(d, sums);
  }
  return hn::GetLane(before);
}

template <ScanKind kind, class T, class Total>
HWY_INLINE Total segments_of(const T* in, const std::uint8_t* heads, T* out, std::int64_t size,
                             Total init) {
  std::int64_t i = 0;
  Total sum =
      segment_vectors<kind>(hn::ScalableTag<Total>(), in, heads, out, i, size, init, Total{});
  for (; i < size; ++i) {
    const Total before = heads[i] != 0 ? 0 : sum;
    sum = before + in[i];
    out[i] = static_cast<T>(kind == ScanKind::inclusive ? sum : init + before);
  }
  return sum;
}

template <class T, class Total = Accumulator<T>>
Total segments(ScanKind kind, const T* in, const std::uint8_t* heads, T* out, std::int64_t size,
               Total init) {
  return kind == ScanKind::inclusive ? segments_of<ScanKind::inclusive>(in, heads, out, size, init)
                                     : segments_of<ScanKind::exclusive>(in, heads, out, size, init);
}

}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
