#include "direct/symbolic/forecast.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "direct/tuning.hpp"
#include "sparse/csr/node_layout.hpp"
#include "sparse/formats/candidate.hpp"
#include "sparse/ordering/dissection/tuning.hpp"

namespace treadle::detail {
namespace {

struct Ball {
  double rows = 0;
  double surface = 0;  // the rows that have a neighbour outside
};

/// The balls around a row, until one has `most_rows`. Hubs are left out, as orderings do.
std::vector<Ball> balls_around(const Pattern& a, std::int32_t centre, double most_rows) {
  enum Place : std::uint8_t { kInside, kNext, kOutside };
  Buffer<Place> places(a.rows, kOutside);
  const double hub =
      std::max(tuning::kLeastHubDegree, tuning::kHubDegreeRatio * a.nonzeros() / a.rows);
  std::vector<std::int32_t> level{centre};
  std::vector<std::int32_t> next;
  std::vector<Ball> balls(1);
  double loops = 1;  // twice the edges that a tree would not have; a tree needs no wide cut
  for (; !level.empty() && balls.back().rows < most_rows; level.swap(next), next.clear()) {
    for (const std::int32_t i : level) places[i] = kInside;
    double surface = 0;
    for (const std::int32_t i : level) {
      if (static_cast<double>(a.length(i)) > hub) continue;
      int leads_out = 0;
      for (const std::int32_t j : a.columns_of(i)) {
        leads_out |= places[j];
        if (places[j] != kOutside) continue;
        places[j] = kNext;
        next.push_back(j);
        prefetch(a.columns + a.offsets[j], 0);
      }
      surface += leads_out != 0 ? 1 : 0;
      loops += static_cast<double>(a.length(i) - 2);
    }
    loops -= static_cast<double>(next.size());
    balls.push_back({balls.back().rows + static_cast<double>(level.size()),
                     std::min(surface, std::max(1.0, loops))});
  }
  return balls;
}

/// Between the balls that were found, or beyond them as the last two doublings suggest.
double surface_of(double rows, const std::vector<Ball>& balls) {
  const Ball& last = balls.back();
  if (rows > last.rows) {
    if (last.surface == 0) return 0;
    const double power = std::log(last.surface / surface_of(last.rows / 4, balls)) / std::log(4);
    return last.surface * std::pow(rows / last.rows, std::clamp(power, 0.0, 1.0));
  }
  const auto above = std::ranges::lower_bound(balls, rows, {}, &Ball::rows);
  const Ball& below = above[-1];
  return std::lerp(below.surface, above->surface, (rows - below.rows) / (above->rows - below.rows));
}

FactorCost cost_from(const Pattern& a, std::int32_t centre) {
  const auto rows = static_cast<double>(a.rows);
  const std::vector<Ball> balls =
      balls_around(a, centre, std::min(rows / tuning::kFewestParts, tuning::kLargestBall));
  FactorCost cost;
  for (std::int64_t parts = tuning::kFewestParts; parts * tuning::kLeastBall < a.rows; parts *= 2) {
    const double surface = surface_of(rows / parts, balls);
    cost.entries += tuning::kEntriesPerSurface * parts * surface * surface;
    cost.operations += tuning::kFlopsPerSurface * parts * surface * surface * surface;
  }
  return cost;
}

}  // namespace

FactorCost forecast_factors(const Pattern& a, int sides, bool is_complex, const Team& team) {
  if (a.nonzeros() == 0) return {};
  std::array<FactorCost, 3> samples;
  team_for(a, team).for_each(std::ssize(samples), [&](std::int64_t s) {
    // Rows are picked by their entries, so that it is seldom one that stands alone.
    const auto entry = static_cast<std::int64_t>(a.nonzeros() * (0.19 + 0.33 * s));
    const std::int64_t* const after = std::upper_bound(a.offsets, a.offsets + a.rows, entry);
    samples[s] = cost_from(a, static_cast<std::int32_t>(after - a.offsets - 1));
  });
  std::ranges::sort(samples, {}, &FactorCost::operations);
  const auto rows = static_cast<double>(a.rows);
  const double entries = std::max(samples[1].entries, static_cast<double>(a.nonzeros()));
  FactorCost cost{
      .entries = sides * std::min(entries, rows * rows / 2),
      .operations = sides * std::min(std::max(samples[1].operations, entries * entries / rows),
                                     rows * rows * rows / 3)};
  cost.cycles = (is_complex ? 4 : 1) * tuning::kForecastFlopCycles * cost.operations +
                (is_complex ? 2 : 1) * tuning::kForecastCycles.of(cost.entries, rows);
  return cost;
}

double leaf_share(const Pattern& a) {
  constexpr std::int64_t kSampledRows = 256;
  const std::int64_t samples = std::min(kSampledRows, a.rows);
  double share = 0;
  for (std::int64_t s = 0; s < samples; ++s) {
    const std::span<const std::int32_t> own = a.columns_of(sample_at(s, samples, a.rows));
    const auto has_them_all = [&](std::int32_t j) {
      return std::ranges::all_of(
          own, [&](std::int32_t k) { return std::ranges::binary_search(a.columns_of(j), k); });
    };
    if (own.size() > 1 && std::ranges::all_of(own, has_them_all)) share += 1.0 / samples;
  }
  return share;
}

double forecast_analysis(const Pattern& a) {
  const auto rows = static_cast<double>(a.rows);
  const auto entries = static_cast<double>(a.nonzeros());
  const double by_degree = tuning::kMinimumDegreeCycles.of(entries, rows);
  if (rows < tuning::kLeastMeshNodes || entries < (1 + tuning::kLeastMeshDegree) * rows)
    return by_degree;
  const int block = block_size_of(a);
  return std::max(by_degree, (tuning::kDissectionCyclesPerEdge * entries / block +
                              tuning::kDissectionCyclesPerNode * rows) /
                                 block);
}

}  // namespace treadle::detail
