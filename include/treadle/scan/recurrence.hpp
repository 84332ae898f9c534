#pragma once

#include <treadle/scan/detail/affine_maps.hpp>
#include <treadle/scan/detail/arrays.hpp>
#include <treadle/scan/options.hpp>

namespace treadle {

/// y[i] = a[i] y[i - 1] + b[i], from y[-1] = init. The three arrays hold the same type of number,
/// and y may be a or b.
template <detail::Array A, detail::Array B, detail::Array Y>
void linear_recurrence(const A& a, const B& b, Y&& y, detail::ValueOf<Y> init = {},
                       ThreadOptions options = {}) {
  using namespace detail;
  check_length("b", std::ranges::size(b), std::ranges::size(a));
  check_output(reading(a), writing(y));
  check_output(reading(b), writing(y));
  const Recurrence<ValueOf<Y>> recurrence{std::ranges::data(a), std::ranges::data(b),
                                          std::ranges::data(y)};
  recurrence.solve(std::ranges::ssize(y), init, Team(options.threads));
}

}  // namespace treadle
