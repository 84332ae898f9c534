#include "loops/plan/strides.hpp"

#include <algorithm>

#include "loops/plan/tuning.hpp"

namespace treadle::loops {
namespace {

/// `onward` pairs each instance with the later ones along one loop.
Stride stride_of(const Access& access, const isl::map& onward) {
  const isl::set steps = onward.apply_domain(access.elements)
                             .apply_range(access.elements)
                             .deltas()
                             .project_out_all_params();
  const int rank = static_cast<int>(steps.tuple_dim());
  const auto zero_in_first = [&](int count) {
    isl_set* set = steps.space().universe_set().release();
    for (int k = 0; k < count; ++k) set = isl_set_fix_si(set, isl_dim_set, k, 0);
    return isl::manage(set);
  };
  if (steps.is_subset(zero_in_first(rank))) return Stride::none;
  if (!steps.is_subset(zero_in_first(rank - 1))) return Stride::far;
  isl_set* near =
      isl_set_lower_bound_si(steps.copy(), isl_dim_set, rank - 1, -tuning::kLongestNearStep);
  near = isl_set_upper_bound_si(near, isl_dim_set, rank - 1, tuning::kLongestNearStep);
  return isl::manage(near).is_empty() ? Stride::far : Stride::near;
}

Axis axis_of(const Nest& nest, const Band& band, const Loop& loop, Level level) {
  for (const Loop& other : band.loops) {
    if (&other != &loop) level = level.inside(other);
  }
  Axis axis{loop};
  for (const Dependence& carried : carried_by(level.dependences, loop.position)) {
    if (carried.source == carried.sink) axis.recurrent.insert(carried.source);
  }
  for (const Unit& unit : band.units) {
    for (const auto& [s, instances] : unit.instances) {
      // The unit's own inner loops stand still.
      isl::map onward = level_pairs(s, instances, level.outer);
      for (int k = unit.depth; k < nest.statements[s].depth(); ++k) {
        onward = isl::manage(isl_map_equate(onward.release(), isl_dim_in, k, isl_dim_out, k));
      }
      const isl::pw_aff position = loop.position.at(s);
      onward = onward.intersect(isl::manage(isl_pw_aff_lt_map(position.copy(), position.copy())));
      std::vector<Stride>& strides = axis.strides[s];
      for (const Access& access : nest.statements[s].accesses) {
        strides.push_back(stride_of(access, onward));
        if (strides.back() == Stride::near && access.is_exact &&
            !meeting(access, access).is_disjoint(onward))
          axis.stuttering.insert(s);
        if (strides.back() == Stride::none && nest.arrays[access.array].rank > 0 &&
            !onward.is_empty())
          axis.reusing.insert(s);
      }
    }
  }
  return axis;
}

}  // namespace

int Axis::cost(const Units& units) const {
  const int deepest = std::ranges::max(units, {}, &Unit::depth).depth;
  int sum = 0;
  for (const Unit& unit : units) {
    if (unit.depth < deepest) continue;
    for (const auto& [s, instances] : unit.instances) {
      sum += tuning::kContiguousCost * std::ranges::count(strides.at(s), Stride::near) +
             tuning::kStridedCost * std::ranges::count(strides.at(s), Stride::far) +
             tuning::kRecurrenceCost * recurrent.count(s);
    }
  }
  return sum;
}

bool Axis::has(Stride stride, const Units& units) const {
  return std::ranges::any_of(instances_of(units), [&](const auto& entry) {
    return std::ranges::count(strides.at(entry.first), stride) > 0;
  });
}

Axes axes_of(const Nest& nest, const Band& band, const Level& level) {
  Axes axes;
  for (const Loop& loop : band.loops) axes.push_back(axis_of(nest, band, loop, level));
  return axes;
}

Axes best_last(Axes axes, const Units& units) {
  // A loop along which nothing moves has one iteration.
  const auto rank = [&](const Axis& axis) {
    return std::pair(axis.cost(units) == 0, axis.cost(units));
  };
  const auto best = std::ranges::min_element(axes.rbegin(), axes.rend(), {}, rank);
  std::rotate(best.base() - 1, best.base(), axes.end());
  return axes;
}

std::vector<Position> positions_of(const Axes& axes) {
  std::vector<Position> positions;
  for (const Axis& axis : axes) positions.push_back(axis.loop.position);
  return positions;
}

}  // namespace treadle::loops
