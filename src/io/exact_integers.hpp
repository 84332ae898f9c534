// Integers that a double would round, for callers that must not change a value.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <span>
#include <string_view>

#include "io/bytes/stream.hpp"

namespace treadle::detail {

/// From here on, two integers may share a double.
inline constexpr double kExactBelow = 0x1p53;

inline constexpr std::string_view kIntegerTooLarge =
    "it has an integer of 2^53 or more, which double precision may round; save the values as reals "
    "to allow that";

inline bool fits_double(std::int64_t integer) {
  const auto real = static_cast<double>(integer);
  return real < 0x1p63 && static_cast<std::int64_t>(real) == integer;
}

/// Whether `word` is an integer in digits alone, and differs from the `value` that it was read as.
inline bool is_rounded_integer(std::string_view word, double value) {
  if (std::abs(value) < kExactBelow) return false;
  word.remove_prefix(word.find_first_not_of("+-0"));
  return word.find_first_not_of("0123456789") == std::string_view::npos &&
         word != fmt::format("{:.0f}", std::abs(value));
}

/// Refuses integers that may have been rounded on their way into `values`.
template <class T>
void check_exact_integers(std::span<const T> values, const Stream& in) {
  const auto is_large = [](T value) { return std::abs(value) >= kExactBelow; };
  if (std::ranges::any_of(values, is_large)) in.fail(kIntegerTooLarge);
}

}  // namespace treadle::detail
