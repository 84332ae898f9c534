#include "loops/schedule/schedule.hpp"

#include <algorithm>

namespace treadle::loops {

Nodes source_nodes(const Nest& nest, const Instances& instances, int depth) {
  Nodes nodes;
  for (auto next = instances.begin(); next != instances.end();) {
    const int first = next->first;
    if (nest.statements[first].depth() == depth) {
      nodes.push_back(Node::statement(first, next->second));
      ++next;
      continue;
    }
    const SourceLoop& source = nest.loops[nest.statements[first].loops[depth]];
    Loop loop{.name = source.counter->name, .is_downward = source.is_downward};
    Instances inside;
    for (; next != instances.end() && nest.shared_depth(first, next->first) > depth; ++next) {
      inside.insert(*next);
      loop.position.emplace(
          next->first, coordinate(next->second.space(), depth).scale(source.is_downward ? -1 : 1));
    }
    nodes.push_back(Node::around(loop, source_nodes(nest, inside, depth + 1)));
  }
  return nodes;
}

bool Freedom::allows_threads() const {
  return obstacles.empty() && std::ranges::all_of(reductions, [](const Reduction& reduction) {
           return reduction.has_copies || !reduction.item.empty();
         });
}

Instances Node::instances() const {
  Instances all = own;
  for (const Node& child : body) {
    for (const auto& [statement, set] : child.instances()) {
      const auto [known, is_new] = all.emplace(statement, set);
      if (!is_new) known->second = known->second.unite(set).coalesce();
    }
  }
  return all;
}

void Node::for_each_loop(const std::function<void(const Node&)>& visit) const {
  if (is_loop()) visit(*this);
  for (const Node& child : body) child.for_each_loop(visit);
}

Node source_schedule(const Nest& nest) {
  Instances all;
  for (int s = 0; s < std::ssize(nest.statements); ++s) all.emplace(s, nest.statements[s].domain);
  return {.body = source_nodes(nest, all, 0)};
}

Loop loop_over(const Nest& nest, Position position) {
  Loop loop{.name = "step", .position = std::move(position)};
  int deepest = 0;
  for (const auto& [s, function] : loop.position) {
    for (int k = 0; k < nest.statements[s].depth() && nest.statements[s].depth() > deepest; ++k) {
      if (isl_aff_involves_dims(function.get(), isl_dim_in, k, 1) != isl_bool_true) continue;
      loop.name = nest.counter_name(s, k);
      loop.is_downward =
          isl::manage(isl_aff_get_coefficient_val(function.get(), isl_dim_in, k)).is_neg();
    }
    if (!function.is_cst()) deepest = std::max(deepest, nest.statements[s].depth());
  }
  return loop;
}

Loop tiles_of(const Loop& loop, std::int64_t size) {
  Loop tiles{.name = loop.name + "_tile"};
  for (const auto& [s, function] : loop.position)
    tiles.position.emplace(s, function.scale_down(size).floor());
  return tiles;
}

isl::multi_aff iterations_of(const Nest& nest, int statement, const std::vector<Position>& loops) {
  isl::multi_aff all =
      nest.statements[statement].domain.space().add_unnamed_tuple(0).zero_multi_aff();
  for (const Position& loop : loops)
    all = all.flat_range_product(isl::multi_aff(loop.at(statement)));
  return all;
}

}  // namespace treadle::loops
