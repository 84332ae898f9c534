#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include <treadle/core/buffer.hpp>
#include <treadle/core/team.hpp>
#include <treadle/scan/detail/arrays.hpp>
#include <treadle/scan/options.hpp>

namespace treadle {
namespace detail {

/// `weights` ends in a spare element, and is overwritten.
std::vector<std::int64_t> balance(std::span<std::int64_t> weights, std::int64_t workers,
                                  const Team& team);
std::vector<std::int64_t> balance(std::span<double> weights, std::int64_t workers,
                                  const Team& team);

}  // namespace detail

/// Cuts items into runs of about equal weight: item i goes to the worker
/// floor(workers * weight before i / total weight), or else to the last. Worker w gets the items
/// from result[w] up to result[w + 1]. Weights may not be negative; if all are zero, they count
/// alike.
template <detail::Array Weights>
  requires std::is_arithmetic_v<detail::ValueOf<Weights>>
std::vector<std::int64_t> balance_load(const Weights& weights, std::int64_t workers,
                                       ThreadOptions options = {}) {
  using namespace detail;
  using Wide = std::conditional_t<std::integral<ValueOf<Weights>>, std::int64_t, double>;
  constexpr std::int64_t kGrain = 1 << 16;
  const auto given = reading(weights);
  const Team team = Team(options.threads).sized_for(std::ssize(given));
  Buffer<Wide> wide(std::ssize(given) + 1);
  team.for_ranges(std::ssize(given), kGrain, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) wide[i] = static_cast<Wide>(given[i]);
  });
  return balance(std::span<Wide>(wide), workers, team);
}

}  // namespace treadle
