#include "loops/plan/planner.hpp"

#include <algorithm>
#include <ranges>

#include "loops/c/library.hpp"
#include "loops/plan/fusion.hpp"
#include "loops/plan/pivots.hpp"
#include "loops/plan/registers.hpp"
#include "loops/plan/sinking.hpp"
#include "loops/plan/tuning.hpp"

namespace treadle::loops {
namespace {

void append(Nodes& nodes, const Nodes& more) {
  nodes.insert(nodes.end(), more.begin(), more.end());
}

Nodes nested(const std::vector<Loop>& loops, Nodes body) {
  for (const Loop& loop : std::views::reverse(loops)) body = {Node::around(loop, body)};
  return body;
}

Level inside_all(Level level, const std::vector<Loop>& loops) {
  for (const Loop& loop : loops) level = level.inside(loop);
  return level;
}

void withhold_threads(Nodes& nodes) {
  for (Node& node : nodes) {
    node.loop.may_have_threads = false;
    withhold_threads(node.body);
  }
}

std::int64_t tile_side(const Axes& axes, const Axis& axis, const Units& units) {
  const bool is_inner = &axis == &axes.back() && !axis.has(Stride::far, units);
  if (std::ranges::any_of(units, &Unit::has_long_loops)) return tuning::kTileSide;
  if (is_inner) return axes.size() == 2 ? tuning::kStreamingSide : tuning::kInnerSide;
  return axes.size() > tuning::kMostTiledLoops ? tuning::kDeepTileSide : tuning::kTileSide;
}

/// Whether an outer loop comes back to what another walks through. One fixed element needs no
/// tiles.
bool has_reuse(const Axes& axes) {
  for (const auto& entry : axes.back().strides) {
    const int s = entry.first;
    for (std::size_t k = 0; k < entry.second.size(); ++k) {
      const auto stands_still = [&](const Axis& axis) {
        return axis.strides.at(s)[k] == Stride::none;
      };
      const auto reuses = [&](const Axis& axis) {
        return axis.reusing.contains(s) && stands_still(axis);
      };
      if (std::any_of(axes.begin(), axes.end() - 1, reuses) &&
          !std::ranges::all_of(axes, stands_still))
        return true;
    }
  }
  return false;
}

/// Tiles with the same sum of indices are independent. The sum takes the place of the last index.
void make_wavefront(std::vector<Loop>& tiles) {
  Loop wave{.name = "wave", .position = tiles.back().position, .may_have_threads = false};
  for (const Loop& tile : tiles) wave.summands.push_back(tile.position);
  tiles.pop_back();
  for (const Loop& tile : tiles) {
    for (auto& [s, sum] : wave.position) sum = sum.add(tile.position.at(s));
  }
  // A stencil's first loop is time, which has few tiles.
  if (tiles.size() > 1) std::swap(tiles[0], tiles[1]);
  tiles[0].distribution = "dynamic";
  tiles.insert(tiles.begin(), wave);
}

/// Whether both of two loops are recurrences, in a skewed tile, which stays in the cache.
bool needs_diagonals(const Units& units, const Axes& axes) {
  if (axes.size() != 2 || units.size() != 1 || !units[0].is_statement()) return false;
  const int s = units[0].first();
  int counters = 0;
  for (int k = 0; k < units[0].depth; ++k) {
    const isl::aff& position = axes[1].loop.position.at(s);
    if (isl_aff_involves_dims(position.get(), isl_dim_in, k, 1) == isl_bool_true) ++counters;
  }
  return counters > 1 && axes[0].recurrent.contains(s) && axes[1].recurrent.contains(s);
}

/// The iterations on one diagonal are independent, so the processor overlaps them.
Loop diagonal_of(const Loop& outer, const Loop& inner) {
  Loop diagonal{.name = "diagonal", .position = inner.position};
  for (auto& [s, sum] : diagonal.position) sum = sum.add(outer.position.at(s));
  return diagonal;
}

/// Compilers give up on loops and exits, and may let the lanes share a callee's locals in memory.
bool suits_vector_lanes(const Statement& statement) {
  return !statement.has_loops && !statement.code->has_deep([](const Syntax& node) {
    const bool is_in_memory =
        node.variable && !node.variable->is_static && node.kind == Syntax::Kind::declaration &&
        (node.type.kind == Type::Kind::array || node.variable->is_address_taken);
    return is_in_memory || is_abort(node);
  });
}

class Planner {
 public:
  explicit Planner(const Problem& problem) : problem_(problem), nest_(problem.nest) {}

  /// Of instances whose first `depth` loops are planned.
  Nodes plan(const Instances& instances, int depth, const Level& level) const {
    const Units units = units_of(nest_, instances, depth);
    return plan_bands(bands_of(nest_, units, level.dependences, depth), level);
  }

 private:
  Nodes plan_bands(const std::vector<Band>& bands, const Level& level) const {
    Nodes nodes;
    for (const Band& band : fused(problem_, bands, level))
      append(nodes, plan_band(band, level.among(instances_of(band.units))));
    return nodes;
  }

  Nodes plan_band(const Band& band, const Level& level) const {
    if (!band.inner.empty()) return plan_outer_band(band, level);
    if (band.loops.empty()) return points(band.units, {}, level);

    Axes axes = best_last(axes_of(nest_, band, level), band.units);
    const auto free =
        std::ranges::find_if(axes, [&](const Axis& axis) { return is_free(axis.loop, level); });
    if (free == axes.end() && !split_at_pivot(band.units, axes[0].loop, level).empty()) {
      return loop_and_points(band.units, axes, level);
    }
    const bool streams = free == axes.begin() && !has_reuse(axes) &&
                         !axes.back().has(Stride::far, band.units) && axes.back().recurrent.empty();
    if (axes.size() == 1 || streams || !may_tile_) return loop_and_points(band.units, axes, level);
    return plan_tiles(band, axes, level);
  }

  /// A band with further loops inside.
  Nodes plan_outer_band(const Band& band, const Level& level) const {
    std::vector<Loop> loops = band.loops;
    const auto free =
        std::ranges::find_if(loops, [&](const Loop& loop) { return is_free(loop, level); });
    const bool needs_wavefront = free == loops.end() && loops.size() > 1;
    const bool has_free_loop = free != loops.end();
    if (has_free_loop) std::rotate(loops.begin(), free, free + 1);

    std::vector<Loop> tiles;
    tiles.reserve(loops.size());
    for (const Loop& loop : loops) tiles.push_back(tiles_of(loop, tuning::kTileSide));
    std::vector<Band> inner = band.inner;
    const std::optional<std::size_t> sunk = sink_one(loops, inner, level);
    if (sunk) {
      tiles[*sunk] = tiles_of(loops[*sunk], tuning::kSunkSide);
      loops.erase(loops.begin() + static_cast<std::ptrdiff_t>(*sunk));
    }
    if (needs_wavefront) {
      make_wavefront(tiles);
    } else {
      // Threads still need the free loop outside.
      tiles.resize(has_free_loop && sunk == 0U ? 1 : 0);
    }
    if (tiles.empty()) return nested(loops, plan_bands(inner, inside_all(level, loops)));

    tiles.back().ends_tiling = true;
    Nodes nodes = nested(loops, in_a_tile().plan_bands(inner, inside_all(level, loops)));
    withhold_threads(nodes);
    return nested(tiles, nodes);
  }

  /// Adds one of `loops` to the `inner` bands if they gain by it, and tells which.
  std::optional<std::size_t> sink_one(const std::vector<Loop>& loops, std::vector<Band>& inner,
                                      const Level& level) const {
    for (std::size_t k = loops.size(); k-- > 0;) {
      std::vector<Loop> others = loops;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(k));
      if (const auto bands = sink(nest_, loops[k], inner, inside_all(level, others))) {
        inner = *bands;
        return k;
      }
    }
    return std::nullopt;
  }

  Planner in_a_tile() const {
    Planner planner = *this;
    planner.may_tile_ = false;
    return planner;
  }

  Nodes plan_tiles(const Band& band, const Axes& axes, const Level& level) const {
    std::vector<Loop> tiles;
    std::optional<std::size_t> chosen;
    // The innermost loop has the longest tiles and so the fewest, and is the last choice for
    // threads.
    for (const Axis& axis : axes) {
      const bool is_only_hope = !chosen && is_free(axis.loop, level);
      if (tiles.size() >= tuning::kMostTiledLoops && !is_only_hope) continue;
      if (is_only_hope) chosen = tiles.size();
      tiles.push_back(tiles_of(axis.loop, tile_side(axes, axis, band.units)));
    }
    if (chosen) {
      std::rotate(tiles.begin(), tiles.begin() + *chosen, tiles.begin() + *chosen + 1);
    } else {
      make_wavefront(tiles);
    }
    tiles.back().ends_tiling = true;

    const Level tile = inside_all(level, tiles);
    Units mixed = band.units;
    const Planner inside = in_a_tile();
    Nodes body;
    for (const Unit& plain : take_plain_tiles(nest_, mixed, axes, tile))
      append(body, inside.points({plain}, axes, tile.among(plain.instances)));
    append(body, inside.points(mixed, axes, tile.among(instances_of(mixed))));
    withhold_threads(body);
    return nested(tiles, body);
  }

  static bool is_same(const Loop& first, const Loop& second) {
    return std::ranges::equal(first.position, second.position, [](const auto& a, const auto& b) {
      return isl_aff_plain_is_equal(a.second.get(), b.second.get()) == isl_bool_true;
    });
  }

  /// Whether all have the same iterations. Else their common loops would be full of conditions.
  bool coincide(const Units& units, const Axes& axes) const {
    std::vector<isl::set> iterations;
    for (const auto& [s, instances] : instances_of(units))
      iterations.push_back(instances.apply(iterations_of(nest_, s, positions_of(axes)).as_map()));
    return std::ranges::all_of(iterations,
                               [&](const isl::set& set) { return set.is_equal(iterations[0]); });
  }

  /// Whether the units are better off in one nest than in one each.
  bool belong_together(const Units& units, const Axes& axes, const Level& level) const {
    const Axes order = best_last(axes, units);
    Level innermost = level;
    for (auto axis = order.begin(); axis + 1 != order.end(); ++axis)
      innermost = innermost.inside(axis->loop);
    return is_free(order.back().loop, innermost) && coincide(units, axes) &&
           std::ranges::all_of(units, [&](const Unit& unit) {
             return unit.depth == units[0].depth && !sums_along_an_axis(nest_, unit, axes) &&
                    is_same(best_last(axes, {unit}).back().loop, order.back().loop);
           });
  }

  /// The loops of a band that remain, in the best order for each group of units that can have its
  /// own.
  Nodes points(const Units& units, const Axes& axes, const Level& level) const {
    if (!axes.empty() && units.size() > 1 && belong_together(units, axes, level)) {
      return loop_and_points(units, best_last(axes, units), level);
    }
    Nodes nodes;
    for (const Units& component : components_of(units, level.dependences)) {
      const Level own = level.among(instances_of(component));
      if (!axes.empty()) {
        append(nodes, loop_and_points(component, best_last(axes, component), own));
        continue;
      }
      for (const Unit& unit : component) append(nodes, body_of(unit, own));
    }
    return nodes;
  }

  Nodes body_of(const Unit& unit, const Level& level) const {
    return unit.has_long_loops ? plan(unit.instances, unit.depth, level.among(unit.instances))
                               : source_nodes(nest_, unit.instances, unit.depth);
  }

  /// The first of `axes`, around the others.
  Nodes loop_and_points(const Units& units, const Axes& axes, const Level& level) const {
    if (const auto loops =
            units.size() == 1 ? register_tile(nest_, units[0], axes, level) : std::nullopt) {
      Node inner = Node::around(loops->back(), body_of(units[0], level));
      const std::vector<Loop> outer(loops->begin(), loops->end() - 1);
      vectorise(inner, axes.back(), units, inside_all(level, outer));
      return nested(outer, {inner});
    }
    Nodes nodes;
    for (const Units& side : split_at_pivot(units, axes[0].loop, level)) {
      append(nodes, loop_and_points(side, axes, level.among(instances_of(side))));
    }
    if (!nodes.empty()) return nodes;

    if (!may_tile_ && needs_diagonals(units, axes))
      return nested({diagonal_of(axes[0].loop, axes[1].loop), axes[0].loop},
                    body_of(units[0], level));

    Node node = Node::around(axes[0].loop, points(units, Axes(axes.begin() + 1, axes.end()),
                                                  level.inside(axes[0].loop)));
    if (axes.size() == 1) vectorise(node, axes[0], units, level);
    if (axes.size() == 2 && units.size() == 1 && units[0].is_statement() &&
        axes[1].recurrent.contains(units[0].first()) && node.body.size() == 1 &&
        !node.body[0].loop.is_vector) {
      node.loop.unrolling.copies = tuning::kIndependentChains;
    }
    return {node};
  }

  void vectorise(Node& node, const Axis& axis, const Units& units, const Level& level) const {
    if (std::ranges::any_of(units, &Unit::has_long_loops) || axis.has(Stride::far, units) ||
        !axis.has(Stride::near, units))
      return;
    for (const auto& [s, ignored] : instances_of(units)) {
      // A pragma would force gathers, where the compiler may find the plain loop faster.
      if (!suits_vector_lanes(nest_.statements[s]) || axis.stuttering.contains(s)) return;
    }
    const Freedom freedom = freedom_of(problem_, node, level);
    const auto is_in_register = [&](const Reduction& reduction) {
      return !nest_.arrays[reduction.array].variable_name().empty() ||
             !node.loop.unrolling.moves.empty();
    };
    node.loop.is_vector = freedom.obstacles.empty() && freedom.contests.empty() &&
                          freedom.scan == kNone && freedom.scratch.empty() &&
                          freedom.stretched.empty() &&
                          std::ranges::all_of(freedom.reductions, is_in_register);
  }

  const Problem& problem_;
  const Nest& nest_;
  bool may_tile_ = true;
};

}  // namespace

Node plan_schedule(const Problem& problem) {
  Instances all = source_schedule(problem.nest).instances();
  std::erase_if(all, [](const auto& entry) { return entry.second.is_empty(); });
  if (all.empty()) return {};
  return {.body = Planner(problem).plan(all, 0, {.dependences = problem.dependences})};
}

}  // namespace treadle::loops
