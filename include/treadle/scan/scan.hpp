// Running totals. The operation must be associative, and need not commute. Totals are kept in the
// output's type, and the output may be the input itself.
#pragma once

#include <optional>
#include <ranges>

#include <treadle/core/monoid.hpp>
#include <treadle/scan/blocked.hpp>

namespace treadle {

struct ScanOptions {
  int threads = 0;  ///< 0: as many as this process may use
};

/// out[i] = in[0] op ... op in[i]
template <std::ranges::contiguous_range In, std::ranges::contiguous_range Out, class Op = Sum>
void inclusive_scan(const In& in, Out&& out, Op op = {}, ScanOptions options = {}) {
  using From = std::ranges::range_value_t<In>;
  using To = std::ranges::range_value_t<Out>;
  detail::scan<detail::ScanKind::inclusive, From, To>(in, out, std::nullopt, op,
                                                      detail::Team(options.threads));
}

/// out[0] = init, and out[i] = init op in[0] op ... op in[i - 1]
template <std::ranges::contiguous_range In, std::ranges::contiguous_range Out, class Op = Sum>
void exclusive_scan(const In& in, Out&& out, const std::ranges::range_value_t<Out>& init,
                    Op op = {}, ScanOptions options = {}) {
  using From = std::ranges::range_value_t<In>;
  using To = std::ranges::range_value_t<Out>;
  detail::scan<detail::ScanKind::exclusive, From, To>(in, out, init, op,
                                                      detail::Team(options.threads));
}

}  // namespace treadle
