#include <treadle/scan/balance.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <treadle/core/error.hpp>
#include <treadle/scan/detail/offsets.hpp>

namespace treadle::detail {
namespace {

constexpr std::int64_t kMostWorkers = std::int64_t{1} << 31;

template <class T>
void check_each(std::span<T> values, const Team& team, const char* message) {
  team.for_ranges(std::ssize(values), kScanBlock, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      if (values[i] < 0 || !std::isfinite(values[i]))
        throw Error(fmt::format(fmt::runtime(message), i));
    }
  });
}

/// Replaces the weights with their exclusive prefix sum, and returns the total.
template <class T>
T accumulate(std::span<T> weights, std::int64_t workers, const Team& team) {
  if (workers < 1 || workers > kMostWorkers) {
    throw Error(fmt::format("workers must be between 1 and {}, not {}", kMostWorkers, workers));
  }
  weights.back() = 0;
  check_each(weights, team, "weight {} is negative, too large or not a number");
  scan_on<ScanKind::exclusive, T, T>(team, weights, weights, T{}, Sum{});
  // Integers wrap to a negative total first.
  check_each(weights, team, "the sum of the first {} weights overflows");
  return weights.back();
}

std::vector<std::int64_t> by_count(std::int64_t items, std::int64_t workers) {
  return split_evenly(items, workers, [](std::int64_t i) { return i; });
}

}  // namespace

std::vector<std::int64_t> balance(std::span<std::int64_t> weights, std::int64_t workers,
                                  const Team& team) {
  const std::int64_t items = std::ssize(weights) - 1;
  if (accumulate(weights, workers, team) == 0) return by_count(items, workers);
  return split_evenly(items, workers, [&](std::int64_t i) { return weights[i]; });
}

std::vector<std::int64_t> balance(std::span<double> weights, std::int64_t workers,
                                  const Team& team) {
  const std::int64_t items = std::ssize(weights) - 1;
  const double total = accumulate(weights, workers, team);
  if (total == 0) return by_count(items, workers);
  // Scaling by a power of two changes no bit, and keeps the product in range.
  const int exponent = std::ilogb(total);
  const auto worker_of = [&](double before) {
    return static_cast<std::int64_t>(static_cast<double>(workers) * std::ldexp(before, -exponent) /
                                     std::ldexp(total, -exponent));
  };
  std::vector<std::int64_t> bounds(workers + 1, items);
  for (std::int64_t w = 0; w < workers; ++w) {
    bounds[w] = std::ranges::lower_bound(weights.first(items), w, {}, worker_of) - weights.begin();
  }
  return bounds;
}

}  // namespace treadle::detail
