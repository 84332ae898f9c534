#include "sparse/formats/locality.hpp"

#include <vector>

#include <treadle/core/prefetch.hpp>

namespace treadle::detail {
namespace {

// Half a megabyte: what is left for x in a second-level cache that the matrix streams through.
constexpr std::uint32_t kCachedLines = 1 << 13;
constexpr std::int64_t kSampledRuns = 4;
constexpr std::int64_t kMaxEntriesPerSample = 1 << 16;

std::int64_t count_misses(std::span<const std::int32_t> columns, std::uint32_t per_line,
                          std::vector<std::uint32_t>& cache) {
  std::int64_t misses = 0;
  for (const std::uint32_t column : columns) {
    const std::uint32_t line = column / per_line + 2;  // so that no line looks like an empty place
    const auto held = [&](std::uint32_t l) { return cache[l % kCachedLines] == l; };
    misses += held(line) || held(line - 1) ? 0 : 1;
    cache[line % kCachedLines] = line;
  }
  return misses;
}

}  // namespace

double scattered_share(const Pattern& a, std::int64_t value_bytes, const Team& team) {
  const auto per_line = static_cast<std::uint32_t>(kCacheLine / value_bytes);
  const std::int64_t half = std::min(kMaxEntriesPerSample, a.nonzeros() / (4 * kSampledRuns)) / 2;
  if (a.cols <= std::int64_t{per_line} * kCachedLines || half == 0) return 0;
  const std::int64_t misses = team.sum(kSampledRuns, [&](std::int64_t s) {
    const std::span columns(a.columns + a.nonzeros() * (2 * s + 1) / (2 * kSampledRuns), 2 * half);
    std::vector<std::uint32_t> cache(kCachedLines);
    count_misses(columns.first(half), per_line, cache);  // only fills the cache
    return count_misses(columns.last(half), per_line, cache);
  });
  return static_cast<double>(misses) / static_cast<double>(kSampledRuns * half);
}

}  // namespace treadle::detail
