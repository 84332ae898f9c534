// Integer sum scans in registers: log2(lanes) shifted additions a vector.
#include <treadle/scan/blocked.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/simd/sum.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace treadle::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <std::size_t kShift = 1, class D>
HWY_INLINE hn::Vec<D> running_sum(D d, hn::Vec<D> v) {
  if constexpr (kShift >= hn::MaxLanes(D())) {
    return v;
  } else {
    // ShiftLeftLanes stays within 128 bits, so whole-vector shifts are table look-ups.
    using T = hn::TFromD<D>;
    const auto source = hn::And(hn::Sub(hn::Iota(d, 0), hn::Set(d, T{kShift})),
                                hn::Set(d, T{hn::MaxLanes(D()) - 1}));
    const auto shifted = hn::TableLookupLanes(v, hn::IndicesFromVec(d, source));
    return running_sum<2 * kShift>(d,
                                   hn::Add(v, hn::IfThenZeroElse(hn::FirstN(d, kShift), shifted)));
  }
}

template <class T>
HWY_INLINE void scan_sum(ScanKind kind, const T* in, T* out, std::size_t size, T start) {
  const hn::ScalableTag<T> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto last_lane = hn::IndicesFromVec(d, hn::Set(d, static_cast<T>(lanes - 1)));
  const T own = kind == ScanKind::exclusive ? ~T{0} : T{0};  // what to take back of each input
  auto carry = hn::Set(d, start);
  std::size_t i = 0;
  for (; i + lanes <= size; i += lanes) {
    const auto values = hn::LoadU(d, in + i);
    const auto sums = running_sum(d, values);
    hn::StoreU(hn::Sub(hn::Add(carry, sums), hn::And(values, hn::Set(d, own))), d, out + i);
    carry = hn::Add(carry, hn::TableLookupLanes(sums, last_lane));
  }
  for (T total = hn::GetLane(carry); i < size; ++i) {
    total += in[i];
    out[i] = total - (in[i] & own);
  }
}

void scan_sum_32(ScanKind kind, std::span<const std::uint32_t> in, std::uint32_t* out,
                 std::uint32_t carry) {
  scan_sum(kind, in.data(), out, in.size(), carry);
}

void scan_sum_64(ScanKind kind, std::span<const std::uint64_t> in, std::uint64_t* out,
                 std::uint64_t carry) {
  scan_sum(kind, in.data(), out, in.size(), carry);
}

}  // namespace treadle::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace treadle::detail {

HWY_EXPORT(scan_sum_32);
HWY_EXPORT(scan_sum_64);

void scan_on_lanes(ScanKind kind, std::span<const std::uint32_t> in, std::uint32_t* out,
                   std::uint32_t carry) {
  HWY_DYNAMIC_DISPATCH(scan_sum_32)(kind, in, out, carry);
}

void scan_on_lanes(ScanKind kind, std::span<const std::uint64_t> in, std::uint64_t* out,
                   std::uint64_t carry) {
  HWY_DYNAMIC_DISPATCH(scan_sum_64)(kind, in, out, carry);
}

}  // namespace treadle::detail
#endif
