#include "loops/plan/fusion.hpp"

#include <algorithm>

#include "loops/plan/strides.hpp"

namespace treadle::loops {
namespace {

bool shares_an_array(const Nest& nest, const Units& first, const Units& second) {
  std::set<int> arrays;
  for (const auto& [s, instances] : instances_of(first)) {
    for (const Access& access : nest.statements[s].accesses) arrays.insert(access.array);
  }
  return std::ranges::any_of(instances_of(second), [&](const auto& entry) {
    return std::ranges::any_of(nest.statements[entry.first].accesses, [&](const Access& access) {
      return nest.arrays[access.array].rank > 0 && arrays.contains(access.array);
    });
  });
}

/// Of a band of one loop.
Freedom freedom_in(const Problem& problem, const Band& band, const Level& level) {
  const Instances instances = instances_of(band.units);
  Node loop = Node::around(band.loops[0], {});
  for (const auto& [s, own] : instances) loop.body.push_back(Node::statement(s, own));
  return freedom_of(problem, loop, level.among(instances));
}

/// Joins two bands that walk the same data in the same way, unless their loops would carry more.
bool fuse(const Problem& problem, Band& band, const Band& next, const Level& level) {
  if (band.loops.empty() || band.loops.size() != next.loops.size() || !band.inner.empty() ||
      !next.inner.empty() || !shares_an_array(problem.nest, band.units, next.units)) {
    return false;
  }
  const auto traits = [&](const Band& part) {
    const Level own = level.among(instances_of(part.units));
    const Axes axes = axes_of(problem.nest, part, own);
    std::vector<std::pair<bool, bool>> free_and_far;
    for (const Axis& axis : axes)
      free_and_far.emplace_back(is_free(axis.loop, own), axis.has(Stride::far, part.units));
    return free_and_far;
  };
  // A flag or a running best is cheap beside a second pass over the data.
  const auto selects = [&](const Band& part) {
    return part.loops.size() == 1 && !freedom_in(problem, part, level).contests.empty();
  };
  if (traits(band) != traits(next) && !selects(band) && !selects(next)) return false;
  Band joined = band;
  joined.units.insert(joined.units.end(), next.units.begin(), next.units.end());
  const Dependences across =
      between(level.dependences, instances_of(band.units), instances_of(next.units));
  for (std::size_t k = 0; k < band.loops.size(); ++k) {
    joined.loops[k].position.insert(next.loops[k].position.begin(), next.loops[k].position.end());
    if (!carried_by(across, joined.loops[k].position).empty()) return false;
  }
  const auto allows_threads = [&](const Band& part) {
    return freedom_in(problem, part, level).allows_threads();
  };
  // A reduction and a scan, or two scans, can have threads only apart.
  if (joined.loops.size() == 1 && !allows_threads(joined) &&
      (allows_threads(band) || allows_threads(next)))
    return false;
  band = joined;
  return true;
}

}  // namespace

std::vector<Band> fused(const Problem& problem, const std::vector<Band>& bands,
                        const Level& level) {
  std::vector<Band> result;
  for (const Band& band : bands) {
    if (result.empty() || !fuse(problem, result.back(), band, level)) result.push_back(band);
  }
  return result;
}

}  // namespace treadle::loops
