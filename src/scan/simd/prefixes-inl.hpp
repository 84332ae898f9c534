// The prefix sum within one SIMD register.
//
// The network is Sklansky's: in groups of 2, 4, 8... lanes, the upper half adds the last lane of
// the lower half. It is as shallow as Hillis and Steele's, but each prefix is built on the one
// before it, so a rounded sum of non-negative values is monotone.
#if defined(TREADLE_PREFIXES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TREADLE_PREFIXES_INL
#undef TREADLE_PREFIXES_INL
#else
#define TREADLE_PREFIXES_INL
#endif

#include <hwy/highway.h>

#include <treadle/scan/detail/carry.hpp>
#include <treadle/scan/detail/scanner.hpp>

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class V>
HWY_INLINE V combine(Sum, V a, V b) {
  return hn::Add(a, b);
}

template <class V>
HWY_INLINE V combine(Xor, V a, V b) {
  return hn::Xor(a, b);
}

template <class V>
HWY_INLINE V combine(Min, V a, V b) {
  if constexpr (std::integral<hn::TFromV<V>>) {
    return hn::Min(a, b);
  } else {
    return hn::IfThenElse(hn::Or(hn::Lt(b, a), hn::IsNaN(b)), b, a);
  }
}

template <class V>
HWY_INLINE V combine(Max, V a, V b) {
  if constexpr (std::integral<hn::TFromV<V>>) {
    return hn::Max(a, b);
  } else {
    return hn::IfThenElse(hn::Or(hn::Lt(a, b), hn::IsNaN(b)), b, a);
  }
}

template <class T, class Op, class D>
HWY_INLINE hn::Vec<D> apply(D d, const PlainCarry<T, Op>& carry, hn::Vec<D> x) {
  return combine(Op{}, hn::Set(d, carry.value), x);
}

template <class T, class D>
HWY_INLINE hn::Vec<D> apply(D d, const CompensatedCarry<T>& carry, hn::Vec<D> x) {
  return hn::Add(hn::Set(d, carry.value), hn::Add(hn::Set(d, carry.lost), x));
}

/// A constant for each lane of D.
template <class D, std::size_t (*kOfLane)(std::size_t)>
struct LaneTable {
  using Index = hwy::MakeSigned<hn::TFromD<D>>;
  static constexpr auto kValues = [] {
    std::array<Index, hn::MaxLanes(D())> values{};
    for (std::size_t lane = 0; lane < values.size(); ++lane) values[lane] = kOfLane(lane);
    return values;
  }();
};

/// Lane i gets v[kSource(i)].
template <std::size_t (*kSource)(std::size_t), class D>
HWY_INLINE hn::Vec<D> permuted(D d, hn::Vec<D> v) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    return v;
  } else {
    return hn::TableLookupLanes(v, hn::SetTableIndices(d, LaneTable<D, kSource>::kValues.data()));
  }
}

template <std::size_t kLane>
constexpr std::size_t always(std::size_t) {
  return kLane;
}

constexpr std::size_t lane_before(std::size_t lane) {
  return lane == 0 ? 0 : lane - 1;
}

template <std::size_t kHalf>
constexpr std::size_t end_of_lower_half(std::size_t lane) {
  return (lane & kHalf) == 0 ? lane : lane / kHalf * kHalf - 1;
}

/// The lanes that a shuffle can take from at full speed. To go beyond them costs up to four times
/// as much, unless it moves all of them together.
template <class D>
inline constexpr std::size_t kBlockLanes = 16 / sizeof(hn::TFromD<D>);

template <class D>
HWY_INLINE hn::Vec<D> last_lane(D d, hn::Vec<D> v) {
  return permuted<always<hn::MaxLanes(D()) - 1>>(d, v);
}

/// Each lane gets the one before it, and the first lane gets that of `first`.
template <class D>
HWY_INLINE hn::Vec<D> shifted(D d, hn::Vec<D> first, hn::Vec<D> v) {
  return hn::IfThenElse(hn::FirstN(d, 1), first, permuted<lane_before>(d, v));
}

/// The last lane of each lower half in the lanes of its upper half, and zero elsewhere.
template <std::size_t kHalf, class D>
HWY_INLINE hn::Vec<D> from_lower_half(D d, hn::Vec<D> v) {
  // Shifts need no mask, and leave the cross-lane shuffle unit free for the later steps.
  if constexpr (kHalf == 1 && sizeof(hn::TFromD<D>) == 4) {
    return hn::BitCast(d, hn::ShiftLeft<32>(hn::BitCast(hn::Repartition<std::uint64_t, D>(), v)));
  } else if constexpr (kHalf == 1) {
    return ShiftLeftLanes<1>(d, v);  // unqualified, since the scalar target has none
  } else if constexpr (kHalf < kBlockLanes<D>) {
    const hn::Repartition<std::uint32_t, D> words;
    alignas(16) static constexpr std::array<std::uint32_t, 4> kBytes{~0U, ~0U, 0x07060504,
                                                                     0x07060504};
    return hn::BitCast(
        d, TableLookupBytesOr0(hn::BitCast(words, v), hn::LoadDup128(words, kBytes.data())));
  } else {
    const hn::RebindToUnsigned<D> du;
    const auto upper = hn::RebindMask(d, hn::TestBit(hn::Iota(du, 0), hn::Set(du, kHalf)));
    return hn::IfThenElseZero(upper, permuted<end_of_lower_half<kHalf>>(d, v));
  }
}

/// A vector's own prefixes, and the last of them in every lane.
template <class D>
struct Prefixes {
  hn::Vec<D> each;
  hn::Vec<D> total;
};

template <class Op, std::size_t kHalf = 1, class D>
HWY_INLINE Prefixes<D> prefixes(D d, hn::Vec<D> v) {
  if constexpr (kHalf >= hn::MaxLanes(D())) {
    return {v, last_lane(d, v)};
  } else if constexpr (std::same_as<Op, Min> || std::same_as<Op, Max>) {
    // Lanes of a lower half are combined with themselves, and these operations are idempotent.
    return prefixes<Op, 2 * kHalf>(d, combine(Op{}, permuted<end_of_lower_half<kHalf>>(d, v), v));
  } else if constexpr (kHalf == kBlockLanes<D> && 2 * kHalf == hn::MaxLanes(D())) {
    // Two blocks swap their totals, which serves both the last step and the vector's total.
    const auto own = hn::Broadcast<kHalf - 1>(v);
    const auto other = SwapAdjacentBlocks(own);
    return {combine(Op{}, hn::IfThenZeroElse(hn::FirstN(d, kHalf), other), v),
            combine(Op{}, other, own)};
  } else {
    return prefixes<Op, 2 * kHalf>(d, combine(Op{}, from_lower_half<kHalf>(d, v), v));
  }
}

/// Scans one vector after another.
template <ScanKind kind, class Op, class D>
class VectorScan {
 public:
  HWY_INLINE explicit VectorScan(hn::TFromD<D> start) : before_(hn::Set(D(), start)) {}

  HWY_INLINE hn::Vec<D> next(hn::Vec<D> values) {
    const Prefixes<D> own = prefixes<Op>(D(), values);
    const auto sums = combine(Op{}, before_, own.each);
    const auto totals = kind == ScanKind::inclusive ? sums : shifted(D(), before_, sums);
    before_ = combine(Op{}, before_, own.total);  // the last of `sums`, but sooner
    return totals;
  }

  HWY_INLINE hn::TFromD<D> total() const { return hn::GetLane(before_); }

 private:
  hn::Vec<D> before_;
};

/// Integers may be added in any order, so each of two blocks keeps a carry of its own. That leaves
/// one shuffle between blocks, and 9 operations of 11.
template <ScanKind kind, class D>
  requires(std::integral<hn::TFromD<D>> && hn::MaxLanes(D()) == 2 * kBlockLanes<D>)
class VectorScan<kind, Sum, D> {
 public:
  HWY_INLINE explicit VectorScan(hn::TFromD<D> start)
      : carries_(hn::Set(D(), start)), block_totals_(hn::Zero(D())) {}

  HWY_INLINE hn::Vec<D> next(hn::Vec<D> values) {
    auto own = hn::Add(from_lower_half<1>(D(), values), values);
    if constexpr (kBlockLanes<D> == 4) own = hn::Add(from_lower_half<2>(D(), own), own);
    const auto totals = hn::Broadcast<kBlockLanes<D> - 1>(own);
    const auto before = hn::Add(carries_, ConcatLowerUpper(D(), totals, block_totals_));
    carries_ = hn::Add(before, totals);
    block_totals_ = totals;
    return hn::Add(before, kind == ScanKind::inclusive ? own : hn::Sub(own, values));
  }

  HWY_INLINE hn::TFromD<D> total() const { return hn::GetLane(last_lane(D(), carries_)); }

 private:
  hn::Vec<D> carries_;       // the total up to the end of each block of the last vector
  hn::Vec<D> block_totals_;  // of the last vector
};

/// Loads values as the type that their totals are kept in.
template <class D, class T>
HWY_INLINE hn::Vec<D> load_as(D d, const T* from) {
  if constexpr (std::same_as<T, hn::TFromD<D>>) {
    return hn::LoadU(d, from);
  } else {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<T, D>(), from));
  }
}

template <class T, class D>
HWY_INLINE auto narrowed(D, hn::Vec<D> v) {
  if constexpr (std::same_as<T, hn::TFromD<D>>) {
    return v;
  } else {
    return hn::DemoteTo(hn::Rebind<T, D>(), v);
  }
}

template <class D, class T>
HWY_INLINE void store_as(D d, hn::Vec<D> v, T* to) {
  hn::StoreU(narrowed<T>(d, v), hn::Rebind<T, D>(), to);
}

}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
