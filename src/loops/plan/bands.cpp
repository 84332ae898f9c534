#include "loops/plan/bands.hpp"

#include <algorithm>

#include "loops/plan/tuning.hpp"

namespace treadle::loops {
namespace {

class BandFinder {
 public:
  BandFinder(const Nest& nest, const Units& units, int depth) : nest_(nest), units_(units) {
    for (const Unit& unit : units) {
      for (const auto& [s, instances] : unit.instances) {
        const isl::space space = instances.space();
        isl::multi_aff point =
            space.add_named_tuple(name_of(unit), unit.depth - depth).zero_multi_aff();
        for (int k = depth; k < unit.depth; ++k)
          point = point.set_at(k - depth, coordinate(space, k));
        to_unit_.emplace(s, point);
      }
    }
  }

  std::vector<Band> find(const Dependences& dependences) const {
    isl::union_set domain = isl::union_set::empty(nest_.ctx());
    for (const auto& [s, instances] : instances_of(units_))
      domain = domain.unite(instances.apply(to_unit_.at(s).as_map()));
    isl::union_map order = isl::union_map::empty(nest_.ctx());
    for (const Dependence& d : dependences) {
      order = order.unite(d.pairs.apply_domain(to_unit_.at(d.source).as_map())
                              .apply_range(to_unit_.at(d.sink).as_map()));
    }
    order = order.subtract(domain.universe().identity()).coalesce();

    isl_ctx* ctx = nest_.ctx().get();
    isl_options_set_schedule_serialize_sccs(ctx, 1);
    isl_options_set_schedule_max_coefficient(ctx, tuning::kLargestSkew);
    isl_options_set_schedule_max_constant_term(ctx, tuning::kLargestShift);
    const isl::schedule schedule = isl::schedule_constraints::on_domain(domain.coalesce())
                                       .set_validity(order)
                                       .set_coincidence(order)
                                       .set_proximity(order)
                                       .compute_schedule();
    return read(schedule.root().child(0));
  }

 private:
  std::string name_of(const Unit& unit) const { return nest_.statements[unit.first()].name; }

  Units units_at(const isl::schedule_node& node) const {
    std::set<std::string> names;
    isl::manage(isl_schedule_node_get_universe_domain(node.get()))
        .foreach_set([&](const isl::set& set) { names.insert(isl_set_get_tuple_name(set.get())); });
    Units found = units_;
    std::erase_if(found, [&](const Unit& unit) { return !names.contains(name_of(unit)); });
    return found;
  }

  Position position_of(const isl::union_pw_aff& member, const Units& units) const {
    Position position;
    for (const auto& [s, instances] : instances_of(units)) {
      const isl::multi_aff& point = to_unit_.at(s);
      const isl::union_pw_aff own =
          member.intersect_domain(isl::union_set(point.space().range().universe_set()));
      own.pw_multi_aff_list().at(0).foreach_piece(
          [&](const isl::set&, const isl::multi_aff& function) {
            position.emplace(s, function.at(0).pullback(point));
          });
    }
    return position;
  }

  std::vector<Band> read(const isl::schedule_node& node) const {
    if (node.isa<isl::schedule_node_leaf>()) return {{units_at(node)}};
    if (node.isa<isl::schedule_node_band>()) return {read_band(node.as<isl::schedule_node_band>())};
    std::vector<std::vector<Band>> parts;
    parts.reserve(node.n_children());
    for (int k = 0; k < static_cast<int>(node.n_children()); ++k)
      parts.push_back(read(node.child(k)));
    if (node.isa<isl::schedule_node_set>()) {
      std::ranges::sort(parts, {},
                        [](const std::vector<Band>& part) { return part[0].units[0].first(); });
    }
    std::vector<Band> bands;
    for (const std::vector<Band>& part : parts) bands.insert(bands.end(), part.begin(), part.end());
    return bands;
  }

  Band read_band(const isl::schedule_node_band& node) const {
    Band band{.units = units_at(node)};
    // Only the fallback of isl's scheduler makes a band whose order is fixed.
    const int count = node.permutable() ? static_cast<int>(node.n_member()) : 1;
    for (int k = 0; k < count; ++k) {
      band.loops.push_back(
          loop_over(nest_, position_of(node.partial_schedule().at(k), band.units)));
    }
    band.inner =
        read((count < static_cast<int>(node.n_member()) ? node.split(count) : node).child(0));
    if (std::ranges::all_of(band.inner, [](const Band& inner) { return inner.loops.empty(); }))
      band.inner.clear();
    return band;
  }

  const Nest& nest_;
  const Units& units_;
  std::map<int, isl::multi_aff> to_unit_;
};

bool share_a_loop(const Nest& nest, const Units& units, int depth) {
  return std::ranges::all_of(units, [&](const Unit& unit) {
    return unit.depth > depth && nest.shared_depth(units[0].first(), unit.first()) > depth;
  });
}

Loop source_loop(const Nest& nest, const Units& units, int depth) {
  Position position;
  for (const auto& [s, instances] : instances_of(units)) {
    const bool is_downward = nest.loops[nest.statements[s].loops[depth]].is_downward;
    position.emplace(s, coordinate(instances.space(), depth).scale(is_downward ? -1 : 1));
  }
  return loop_over(nest, position);
}

/// Whether the search would take seconds, so that the outer loop had better stay as it is. That is
/// also so for the sweeps of a red-black ordering, whose inner loop starts where the outer ones
/// say, and for summaries under conditions with divisions.
bool is_too_hard(const Nest& nest, const Units& cycle, const Dependences& dependences, int depth) {
  const auto has_shifting_stride = [](const auto& entry) {
    const int inner = static_cast<int>(entry.second.tuple_dim()) - 1;
    isl_stride_info* stride = isl_set_get_stride_info(entry.second.get(), inner);
    const isl::aff offset = isl::manage(isl_stride_info_get_offset(stride));
    isl_stride_info_free(stride);
    return isl_aff_involves_dims(offset.get(), isl_dim_in, 0, inner) == isl_bool_true;
  };
  const auto has_divisions = [](const Dependence& dependence) {
    return isl_set_involves_locals(dependence.pairs.wrap().get()) == isl_bool_true;
  };
  const bool is_intricate =
      std::ranges::any_of(instances_of(cycle), has_shifting_stride) ||
      (nest.is_irregular() && std::ranges::any_of(dependences, has_divisions));
  return cycle.size() > tuning::kMostUnitsInASearch ||
         (is_intricate &&
          !carried_by(dependences, source_loop(nest, cycle, depth).position).empty());
}

}  // namespace

std::vector<Band> bands_of(const Nest& nest, const Units& units, const Dependences& dependences,
                           int depth) {
  std::vector<Band> bands;
  for (const Units& cycle : components_of(units, dependences)) {
    const Dependences own = among(dependences, instances_of(cycle));
    if (share_a_loop(nest, cycle, depth) && is_too_hard(nest, cycle, own, depth)) {
      const Loop loop = source_loop(nest, cycle, depth);
      bands.push_back(
          {cycle, {loop}, bands_of(nest, cycle, level_in(own, loop.position), depth + 1)});
      continue;
    }
    for (const Band& band : BandFinder(nest, cycle, depth).find(own)) bands.push_back(band);
  }
  return bands;
}

}  // namespace treadle::loops
