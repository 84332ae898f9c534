#include "loops/analysis/dependences.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace treadle::loops {
namespace {

template <class Narrow>
Dependences narrowed(const Dependences& dependences, const Narrow& narrow) {
  Dependences kept;
  for (const Dependence& dependence : dependences) {
    const isl::map pairs = narrow(dependence);
    if (!pairs.is_empty())
      kept.push_back({dependence.source, dependence.sink, dependence.array, pairs});
  }
  return kept;
}

using Comparison = isl_map* (*)(isl_pw_aff*, isl_pw_aff*);

isl::map compared(Comparison compare, const isl::aff& source, const isl::aff& sink) {
  return isl::manage(compare(isl::pw_aff(source).release(), isl::pw_aff(sink).release()));
}

isl::map where(const Dependence& dependence, Comparison compare, const Position& position) {
  return dependence.pairs.intersect(
      compared(compare, position.at(dependence.source), position.at(dependence.sink)));
}

isl::map same_copy(const Nest& nest, const Dependence& conflict) {
  return agreeing(conflict.pairs, std::max(nest.arrays[conflict.array].private_depth, 0));
}

std::string direction_of(const isl::set& distances, int loop) {
  const isl::val low = distances.dim_min_val(loop);
  const isl::val high = distances.dim_max_val(loop);
  if (low.eq(high)) return std::to_string(low.num_si());
  if (low.is_nonneg()) return low.is_pos() ? "+" : "0+";
  if (high.is_nonpos()) return high.is_neg() ? "-" : "0-";
  return "*";
}

/// Over the first `shared` dimensions.
isl::set distances_of(const isl::map& pairs, int shared) {
  isl_map* map = pairs.project_out_all_params().release();
  for (const isl_dim_type side : {isl_dim_in, isl_dim_out}) {
    map = isl_map_reset_tuple_id(
        isl_map_project_out(map, side, shared, isl_map_dim(map, side) - shared), side);
  }
  return isl::manage(map).deltas();
}

std::string instance_text(const Nest& nest, int statement, std::span<const std::int64_t> counters) {
  std::vector<std::string> values;
  values.reserve(counters.size());
  for (int k = 0; k < std::ssize(counters); ++k) {
    values.push_back(fmt::format("{}={}", nest.counter_name(statement, k), counters[k]));
  }
  return fmt::format("{}({})", nest.statements[statement].name, fmt::join(values, ", "));
}

std::string example_between(const Nest& nest, const Dependence& dependence, const Access& first,
                            const Access& second, const isl::map& pairs) {
  if (const std::string& doubt = first.doubt.empty() ? second.doubt : first.doubt; !doubt.empty()) {
    return fmt::format(
        "two iterations may touch one element of {}, whose subscript is not affine: {}",
        nest.arrays[dependence.array].name, doubt);
  }
  const isl::set meetings = pairs.domain_map().as_map().apply_range(first.elements).wrap();
  const Sample sample(isl::manage(isl_set_drop_unused_params(meetings.copy())));
  const std::span<const std::int64_t> values = sample.coordinates;
  const std::size_t earlier = nest.statements[dependence.source].loops.size();
  const std::size_t later = nest.statements[dependence.sink].loops.size();
  std::string sizes;
  for (const auto& [name, value] : sample.parameters) {
    sizes += fmt::format("{}{} = {}, ", sizes.empty() ? "with " : "", name, value);
  }
  std::string element =
      nest.arrays[dependence.array].root->name + nest.arrays[dependence.array].path;
  for (const std::int64_t index : values.subspan(earlier + later))
    element += fmt::format("[{}]", index);
  element += first.part;
  return fmt::format("{}{} {} {}, which {} then {}", sizes,
                     instance_text(nest, dependence.source, values.first(earlier)),
                     first.writes ? "writes" : "reads", element,
                     instance_text(nest, dependence.sink, values.subspan(earlier, later)),
                     second.writes ? "writes" : "reads");
}

void visit_conflicts(const Nest& nest, int source, int sink,
                     const std::function<void(std::string_view, const Dependence&)>& visit) {
  const isl::map in_order = nest.in_order(source, sink);
  for (const Access& first : nest.statements[source].accesses) {
    for (const Access& second : nest.statements[sink].accesses) {
      if (first.array != second.array || !(first.writes || second.writes)) continue;
      const isl::map pairs = meeting(first, second).intersect(in_order);
      const std::string_view after_write = second.writes ? "output" : "flow";
      if (!pairs.is_empty())
        visit(first.writes ? after_write : "anti", {source, sink, first.array, pairs});
    }
  }
}

}  // namespace

isl::map meeting(const Access& first, const Access& second) {
  const isl::map pairs = first.elements.apply_range(second.elements.reverse());
  return parts_overlap(first.part, second.part) ? pairs : isl::map::empty(pairs.space());
}

void for_each_conflict(const Nest& nest,
                       const std::function<void(std::string_view, const Dependence&)>& visit) {
  for (int source = 0; source < std::ssize(nest.statements); ++source) {
    for (int sink = 0; sink < std::ssize(nest.statements); ++sink)
      visit_conflicts(nest, source, sink, visit);
  }
}

Dependences conflicts_in(const Nest& nest) {
  Dependences conflicts;
  for_each_conflict(nest, [&](std::string_view, const Dependence& found) {
    const auto known = std::ranges::find_if(conflicts, [&](const Dependence& other) {
      return other.source == found.source && other.sink == found.sink && other.array == found.array;
    });
    if (known == conflicts.end()) {
      conflicts.push_back(found);
    } else {
      known->pairs = known->pairs.unite(found.pairs);
    }
  });
  for (Dependence& conflict : conflicts) conflict.pairs = conflict.pairs.coalesce();
  return conflicts;
}

Dependences between_same_copies(const Nest& nest, const Dependences& conflicts) {
  return narrowed(conflicts, [&](const Dependence& conflict) { return same_copy(nest, conflict); });
}

Dependences between(const Dependences& dependences, const Instances& sources,
                    const Instances& sinks) {
  return narrowed(dependences, [&](const Dependence& d) {
    if (!sources.contains(d.source) || !sinks.contains(d.sink))
      return isl::map::empty(d.pairs.space());
    return d.pairs.intersect_domain(sources.at(d.source)).intersect_range(sinks.at(d.sink));
  });
}

Dependences level_in(const Dependences& dependences, const Position& position) {
  return narrowed(dependences,
                  [&](const Dependence& d) { return where(d, isl_pw_aff_eq_map, position); });
}

Dependences carried_by(const Dependences& dependences, const Position& position) {
  return narrowed(dependences, [&](const Dependence& d) {
    return where(d, isl_pw_aff_lt_map, position).unite(where(d, isl_pw_aff_gt_map, position));
  });
}

Dependences reversed_by(const Dependences& dependences, const Position& position) {
  return narrowed(dependences,
                  [&](const Dependence& d) { return where(d, isl_pw_aff_gt_map, position); });
}

isl::map level_pairs(int statement, const isl::set& instances, const std::vector<Position>& loops) {
  isl::map pairs = isl::manage(isl_map_from_domain_and_range(instances.copy(), instances.copy()));
  for (const Position& loop : loops) {
    pairs = pairs.intersect(compared(isl_pw_aff_eq_map, loop.at(statement), loop.at(statement)));
  }
  return pairs;
}

std::vector<DependenceNote> describe_dependences(const Nest& nest) {
  std::vector<DependenceNote> notes;
  for_each_conflict(nest, [&](std::string_view kind, const Dependence& conflict) {
    const int shared = nest.shared_depth(conflict.source, conflict.sink);
    const Array& array = nest.arrays[conflict.array];
    // One vector for each loop that carries some of the pairs, and one for the rest.
    for (int carrier = 0; carrier <= shared; ++carrier) {
      isl::map pairs = agreeing(same_copy(nest, conflict), carrier);
      if (carrier < shared) pairs = pairs.subtract(agreeing(pairs, carrier + 1));
      if (pairs.is_empty()) continue;
      DependenceNote note{std::string(kind), nest.statements[conflict.source].name,
                          nest.statements[conflict.sink].name, array.root->name + array.path};
      const isl::set distances = distances_of(pairs, shared);
      for (int k = 0; k < shared; ++k) note.distance.push_back(direction_of(distances, k));
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  });
  return notes;
}

std::string example_of(const Nest& nest, const Dependence& dependence) {
  // A value that is read too early is the plainest example, and two reads the least plain.
  for (const auto& writes : {std::pair(true, false), {false, true}, {true, true}, {false, false}}) {
    for (const Access& first : nest.statements[dependence.source].accesses) {
      for (const Access& second : nest.statements[dependence.sink].accesses) {
        if (first.array != dependence.array || second.array != dependence.array) continue;
        if (std::pair(first.writes, second.writes) != writes) continue;
        const isl::map pairs = dependence.pairs.intersect(meeting(first, second));
        if (!pairs.is_empty()) return example_between(nest, dependence, first, second, pairs);
      }
    }
  }
  return {};
}

}  // namespace treadle::loops
