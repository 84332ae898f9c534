#include "sparse/plan.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <vector>

#include <treadle/core/prefetch.hpp>

#include "sparse/csr/rows.hpp"
#include "sparse/csr/symmetry.hpp"
#include "sparse/formats/bsr_candidates.hpp"
#include "sparse/formats/clusters.hpp"
#include "sparse/formats/dia.hpp"
#include "sparse/formats/panels.hpp"
#include "sparse/formats/sell.hpp"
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

/// The fraction of entries for which a row-by-row SpMV misses x in L2, from a direct-mapped cache
/// model run on samples. A line that follows a cached one counts as prefetched.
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

template <Scalar T>
Candidate<T> csr_candidate(const Pattern& a) {
  const auto entries = static_cast<double>(a.nonzeros());
  const auto rows = static_cast<double>(a.rows);
  return {.name = "csr",
          .bytes = entries * (4 + sizeof(T)) + 8 * rows,
          .cycles =
              entries * (kIsComplex<T> ? tuning::kComplexCsrEntryCycles : tuning::kCsrEntryCycles) +
              tuning::kCsrRowCycles * rows};
}

/// The share of a matrix that is taken to come from memory.
template <Scalar T>
double streamed_share(const Candidate<T>& csr) {
  return std::clamp((csr.bytes - tuning::kCachedMatrixBytes) /
                        (tuning::kStreamedMatrixBytes - tuning::kCachedMatrixBytes),
                    0.0, 1.0);
}

/// The cycles of one SpMV: a roofline with partial overlap, plus the `misses` of x if it is read
/// row by row.
template <Scalar T>
double cost_of(const Candidate<T>& candidate, double streamed, double misses) {
  const double moving = candidate.bytes * std::lerp(tuning::kCyclesPerCachedByte,
                                                    tuning::kCyclesPerStreamedByte, streamed);
  return std::max(candidate.cycles, moving) +
         tuning::kUnoverlappedFraction * std::min(candidate.cycles, moving) +
         (candidate.reads_x_in_order ? 0 : tuning::kXMissCycles * misses);
}

template <Scalar T>
Plan<T> plan_of(const Candidate<T>& candidate, double streamed, double misses,
                const std::string& reason) {
  return {.cycles = static_cast<std::int64_t>(cost_of(candidate, streamed, misses)),
          .cached_cycles = cost_of(candidate, 0, misses),
          .streamed_cycles = cost_of(candidate, 1, misses),
          .symmetric = candidate.needs_symmetry,
          .name = candidate.name,
          .reason = reason};
}

template <Scalar T>
Plan<T> stay_in_csr(const Pattern& a, const char* reason) {
  const Candidate<T> csr = csr_candidate<T>(a);
  return plan_of(csr, streamed_share(csr), 0, reason);
}

template <Scalar T>
Plan<T> cheapest(const Rows<T>& a, std::vector<Candidate<T>> candidates,
                 std::int64_t expected_products, const Team& team) {
  const auto entries = static_cast<double>(a.nonzeros());
  const double misses = entries * x_miss_rate(a, sizeof(T), team);
  const Candidate<T> csr = csr_candidate<T>(a);
  const double builds_a_product =
      expected_products == 0 ? 0 : 1 / static_cast<double>(expected_products);
  const auto cost = [&](const Candidate<T>& candidate) {
    return cost_of(candidate, streamed_share(csr), misses) *
               (candidate.needs_symmetry ? tuning::kSymmetricFormatPenalty : 1) +
           builds_a_product * candidate.extra_build_cycles;
  };
  const double csr_bytes = csr.bytes - 4 * static_cast<double>(a.rows - 1);

  std::ranges::stable_sort(candidates, {}, cost);
  std::optional<bool> symmetric;  // a pass over the matrix, so asked only if it would matter
  for (const Candidate<T>& candidate : candidates) {
    if (cost(candidate) >= cost(csr)) break;
    if (candidate.bytes > tuning::kMaxFormatGrowth * csr_bytes) continue;
    if (candidate.needs_symmetry) {
      if (!symmetric) symmetric = !find_asymmetry(a, Mirror::stored, team);
      if (!*symmetric) continue;
    }
    auto format = candidate.build(team);
    const auto bytes = static_cast<double>(format->bytes());
    if (bytes > tuning::kMaxFormatGrowth * csr_bytes) continue;  // the sample was not typical
    Plan<T> plan =
        plan_of(candidate, streamed_share(csr), misses,
                fmt::format("{}{}. That takes {:.1f} bytes an entry, against {:.1f} for CSR.",
                            candidate.needs_symmetry ? "One triangle is enough, and " : "Here ",
                            candidate.finding, bytes / entries, csr_bytes / entries));
    plan.format = std::move(format);
    return plan;
  }
  return stay_in_csr<T>(a, "The entries show no structure that another format would gain from.");
}

}  // namespace

template <std::floating_point T>
std::vector<Candidate<T>> all_candidates(const Rows<T>& a, const std::vector<Coding<T>>& codings,
                                         const Team& team) {
  std::vector<Candidate<T>> all;
  for (const auto& candidates :
       {dia_candidates(a, team), bsr_candidates(a, team), cluster_candidates(a, team),
        sell_candidates(a, codings, team), panel_candidates(a, codings)}) {
    all.insert(all.end(), candidates.begin(), candidates.end());
  }
  return all;
}

template <Scalar T>
Plan<T> make_plan(const Rows<T>& a, std::int64_t expected_products, const Team& team) {
  if (expected_products > 0 && expected_products < tuning::kProductsWorthAnalysis) {
    return stay_in_csr<T>(a, "So few products would not pay for an analysis.");
  }
  if (a.nonzeros() == 0) return stay_in_csr<T>(a, "There are no entries.");
  const Team analysts = team_for(a, team);
  if constexpr (kIsComplex<T>) {
    return cheapest(a, cluster_candidates(a, analysts), expected_products, analysts);
  } else {
    const auto codings = possible_codings(a, analysts);
    return cheapest(a, all_candidates(a, codings, analysts), expected_products, analysts);
  }
}

template <Scalar T>
double csr_product_cycles(const Pattern& a) {
  const Candidate<T> csr = csr_candidate<T>(a);
  return cost_of(csr, streamed_share(csr), 0);
}

TREADLE_INSTANTIATE_FUNCTION(csr_product_cycles);

#define TREADLE_INSTANTIATE_PLAN(T) \
  template Plan<T> make_plan(const Rows<T>&, std::int64_t, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE_PLAN)
#define TREADLE_INSTANTIATE_OFFERS(T)                                                              \
  template std::vector<Candidate<T>> all_candidates(const Rows<T>&, const std::vector<Coding<T>>&, \
                                                    const Team&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE_OFFERS)

}  // namespace treadle::detail
