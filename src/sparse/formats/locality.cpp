#include "sparse/formats/locality.hpp"

#include <vector>

#include <treadle/core/prefetch.hpp>

#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

std::int64_t count_misses(std::span<const std::int32_t> columns, std::uint32_t per_line,
                          std::vector<std::uint32_t>& cache) {
  std::int64_t misses = 0;
  for (const std::uint32_t column : columns) {
    const std::uint32_t line = column / per_line + 2;  // 0 marks an empty cache slot
    const auto held = [&](std::uint32_t l) { return cache[l % tuning::kXCacheLines] == l; };
    misses += held(line) || held(line - 1) ? 0 : 1;
    cache[line % tuning::kXCacheLines] = line;
  }
  return misses;
}

}  // namespace

double x_miss_rate(const Pattern& a, std::int64_t value_bytes, const Team& team) {
  const auto per_line = static_cast<std::uint32_t>(kCacheLine / value_bytes);
  const std::int64_t half =
      std::min(tuning::kXCacheSampleEntries, a.nonzeros() / (4 * tuning::kXCacheSamples)) / 2;
  if (a.cols <= std::int64_t{per_line} * tuning::kXCacheLines || half == 0) return 0;
  const std::int64_t misses = team.sum(tuning::kXCacheSamples, [&](std::int64_t s) {
    const std::span columns(a.columns + a.nonzeros() * (2 * s + 1) / (2 * tuning::kXCacheSamples),
                            2 * half);
    std::vector<std::uint32_t> cache(tuning::kXCacheLines);
    count_misses(columns.first(half), per_line, cache);  // warms the cache
    return count_misses(columns.last(half), per_line, cache);
  });
  return static_cast<double>(misses) / static_cast<double>(tuning::kXCacheSamples * half);
}

}  // namespace treadle::detail
