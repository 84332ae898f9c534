#include "scan/running_totals.hpp"

#include <algorithm>
#include <cmath>

#include <treadle/scan/scan.hpp>
#include <treadle/scan/segmented.hpp>

namespace treadle::detail {
namespace {

template <class T, class Op>
bool overflows(T before, T value, T total) {
  if constexpr (std::floating_point<T>) {
    return !std::isfinite(total) && std::isfinite(before) && std::isfinite(value);
  } else if constexpr (std::same_as<Op, Sum>) {
    return __builtin_add_overflow(before, value, &total);
  } else {
    return std::same_as<Op, Product> && __builtin_mul_overflow(before, value, &total);
  }
}

}  // namespace

template <class T>
std::optional<T> RunningTotals::carry() const {
  if (const auto* const integer = std::get_if<std::int64_t>(&last_))
    return static_cast<T>(*integer);
  if (const auto* const real = std::get_if<double>(&last_)) return static_cast<T>(*real);
  return std::nullopt;
}

template <class T, class Op>
std::vector<T> RunningTotals::scanned(std::vector<T> values, std::span<const std::uint8_t> heads,
                                      bool has_heads) const {
  if (offload_) {
    Numbers batch = std::move(values);
    offload_(operation_, batch, heads);
    return std::get<std::vector<T>>(std::move(batch));
  }
  if (has_heads) {
    inclusive_scan_by_flag(heads, values, values, Op{}, {team_.size()});
  } else {
    inclusive_scan(values, values, Op{}, {team_.size()});
  }
  return values;
}

/// The inclusive totals of a batch, whose first segment continues from `carry`.
template <class T, class Op>
std::vector<T> RunningTotals::totals_of(const std::vector<T>& values,
                                        std::span<const std::uint8_t> heads,
                                        CarryOf<T, Op>& carry) const {
  const std::int64_t lead = std::ranges::find(heads, 1) - heads.begin();
  const bool has_heads = lead < std::ssize(values);
  // Reassociated, a product or a sum of reals may overflow although no sequential prefix does.
  std::vector<T> totals = values;
  if constexpr (!std::same_as<Op, Product>) {
    totals = scanned<T, Op>(std::move(totals), heads, has_heads);
    if (std::ranges::all_of(totals, [](T total) { return std::isfinite(total); })) {
      const T last = totals.back();
      for (std::int64_t i = 0; i < lead; ++i) totals[i] = carry.apply(totals[i]);
      if (has_heads) carry = {};
      carry.absorb(last);
      return totals;
    }
  } else if (offload_) {
    if (lead > 0) totals.front() = carry.apply(totals.front());
    totals = scanned<T, Op>(std::move(totals), heads, has_heads);
    // A scan may recover from an underflow, which the loop below does not.
    for (std::size_t i = 1; i < totals.size(); ++i) {
      if (heads[i] == 0 && totals[i - 1] == 0) totals[i] = totals[i - 1] * values[i];
    }
    carry = {totals.back()};
    return totals;
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (heads[i] != 0) carry = {};
    carry.absorb(values[i]);
    totals[i] = carry.value;
  }
  return totals;
}

template <class T, class Op>
std::optional<std::int64_t> RunningTotals::scan_as(std::vector<T>& values,
                                                   std::span<const std::uint8_t> heads) {
  const T identity = Op::template identity<T>();
  T before = carry<T>().value_or(identity);
  CarryOf<T, Op> running{before};
  if constexpr (Compensated<T, Op>) running.lost = compensation_;
  const std::vector<T> totals = totals_of<T, Op>(values, heads, running);

  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    if (heads[i] != 0) {
      before = identity;
    } else if (last_overflowed_) {
      return i - 1;
    }
    last_overflowed_ = overflows<T, Op>(before, values[i], totals[i]);
    if (last_overflowed_ && kind_ == ScanKind::inclusive) return i;
    values[i] = kind_ == ScanKind::inclusive ? totals[i] : before;
    before = totals[i];
  }
  last_ = running.value;
  if constexpr (Compensated<T, Op>) compensation_ = running.lost;
  return std::nullopt;
}

std::optional<std::int64_t> RunningTotals::scan(Numbers& values,
                                                std::span<const std::uint8_t> heads) {
  return with_operation(operation_, values, [&]<class T, class Op>(std::vector<T>& batch, Op) {
    return scan_as<T, Op>(batch, heads);
  });
}

}  // namespace treadle::detail
