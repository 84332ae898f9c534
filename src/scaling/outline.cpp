#include "scaling/outline.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <utility>

#include "scaling/tuning.hpp"

namespace treadle::detail {
namespace {

struct Ball {
  double rows = 0;
  double beside = 0;
};

/// Around `seed`, for each radius.
std::vector<Ball> balls_around(const Pattern& a, std::int32_t seed) {
  std::vector<bool> is_reached(a.rows);
  std::vector<std::int32_t> queue{seed};
  is_reached[seed] = true;
  std::vector<Ball> balls;
  for (std::size_t done = 0; done < queue.size() && done <= tuning::kBallShare * a.rows;) {
    for (const std::size_t end = queue.size(); done < end; ++done) {
      for (const std::int32_t j : a.columns_of(queue[done])) {
        if (!is_reached[j]) queue.push_back(j);
        is_reached[j] = true;
      }
    }
    balls.push_back({static_cast<double>(done), static_cast<double>(queue.size() - done)});
  }
  return balls;
}

/// From the ball with the most beside it, which is furthest from the boundary, and from the one of
/// half its radius.
Surface surface_of(const Pattern& a) {
  Ball large{1, 0};
  Ball small{1, 0};
  for (int k = 1; k <= tuning::kBalls; ++k) {
    const double place = std::fmod(k * std::numbers::phi, 1);  // never the period of a grid
    const auto balls = balls_around(a, static_cast<std::int32_t>(place * a.rows));
    if (balls.back().beside <= large.beside) continue;
    large = balls.back();
    small = balls[(balls.size() - 1) / 2];
  }
  const double exponent = large.rows > small.rows ? std::log(large.beside / small.beside) /
                                                        std::log(large.rows / small.rows)
                                                  : 1;
  const double bounded = std::clamp(exponent, 0.0, 1.0);
  return {large.beside / std::pow(large.rows, bounded), bounded};
}

/// The runs are balanced by their entries.
Cut cut_into_runs(std::span<const std::int64_t> offsets, std::span<const std::int32_t> columns,
                  int parts) {
  const std::int64_t rows = std::ssize(offsets) - 1;
  const auto part_of = [&](std::int64_t i) {
    return static_cast<int>(static_cast<double>(offsets[i]) * parts / (offsets.back() + 1));
  };
  std::vector<Cut> cuts(parts);
  std::vector<int> last_users(rows, -1);
  std::vector<int> last_neighbours(parts, -1);
  Cut most;
  for (std::int64_t i = 0; i < rows; ++i) {
    const int part = part_of(i);
    Cut& cut = cuts[part];
    for (auto k = offsets[i]; k < offsets[i + 1]; ++k) {
      const int owner = part_of(columns[k]);
      ++cut.entries;
      if (owner == part) continue;
      ++most.all_cut_entries;
      cut.halo += std::exchange(last_users[columns[k]], part) != part ? 1 : 0;
      cut.neighbours += std::exchange(last_neighbours[owner], part) != part ? 1 : 0;
    }
  }
  for (const auto count : {&Cut::halo, &Cut::neighbours, &Cut::entries})
    most.*count = std::ranges::max(cuts, {}, count).*count;
  return most;
}

}  // namespace

Cut LevelOutline::in_compact_parts(int parts) const {
  const double own = rows / parts;
  // The cells of a foam in d dimensions have 2 (2^d - 1) faces. With few parts, most are outside.
  const double dimensions = 1 / std::max(1 - surface.exponent, 0.05);
  const double faces = 2 * (std::exp2(dimensions) - 1);
  const double inside = 1 - 1 / std::pow(parts, 1 / dimensions);
  const double halo = std::min(
      rows - own, tuning::kRoughness * inside * surface.factor * std::pow(own, surface.exponent));
  // A part that is thinner than its halo reaches past its neighbours.
  const double neighbours = std::min<double>(parts - 1, std::max(faces, 2 * halo / own));
  return {halo, std::min(neighbours, std::ceil(halo)), entries / parts,
          entries * halo / (halo + own) / 2};
}

LevelOutline outline_of(const Pattern& a, int value_bytes) {
  const auto copy = std::make_shared<std::pair<Buffer<std::int64_t>, Buffer<std::int32_t>>>(
      Buffer<std::int64_t>(a.rows + 1), Buffer<std::int32_t>(a.nonzeros()));
  std::copy_n(a.offsets, a.rows + 1, copy->first.begin());
  std::copy_n(a.columns, a.nonzeros(), copy->second.begin());
  return {static_cast<double>(a.rows), static_cast<double>(a.nonzeros()),
          static_cast<double>(value_bytes), surface_of(a),
          [copy](int parts) { return cut_into_runs(copy->first, copy->second, parts); }};
}

std::vector<LevelOutline> resized(std::vector<LevelOutline> levels, double rows) {
  const double growth = rows / levels.front().rows;
  const double least_rows = levels.back().rows;
  const double exponent = levels.front().surface.exponent;
  // The last levels of a real hierarchy are mostly boundary, so the one before stands for all
  // further ones.
  levels.resize(std::min<std::size_t>(levels.size(), std::max<std::size_t>(2, levels.size() - 1)));
  const double coarsening =
      std::max(tuning::kLeastCoarsening,
               levels.size() == 1 ? 0 : levels[levels.size() - 2].rows / levels.back().rows);
  const auto scale = [](LevelOutline& level, double by) {
    level.rows *= by;
    level.entries *= by;
  };
  for (LevelOutline& level : levels) {
    const double ball = std::max(1.0, tuning::kBallShare * level.rows);
    level.surface = {level.surface.factor * std::pow(ball, level.surface.exponent - exponent),
                     exponent};
    level.in_runs = nullptr;
    scale(level, growth);
  }
  const double enough = least_rows * std::sqrt(coarsening);
  while (levels.size() > 1 && levels[levels.size() - 2].rows <= enough) levels.pop_back();
  while (levels.back().rows > enough) scale(levels.emplace_back(levels.back()), 1 / coarsening);
  return levels;
}

}  // namespace treadle::detail
