#include "loops/plan/threads.hpp"

#include <algorithm>

#include "loops/plan/tuning.hpp"
#include "loops/plan/work.hpp"

namespace treadle::loops {
namespace {

/// Of the statement with most loops that still vary at `level`.
Extents extents_inside(const Nest& nest, const Node& loop, const Level& level) {
  Extents most;
  for (const auto& [s, instances] : loop.instances()) {
    const Extents extents = extents_of(nest, s, instances, level.outer);
    if (extents.size() > most.size()) most = extents;
  }
  return most;
}

/// Whether the inner loops of some iterations may be longer than those of others.
bool is_uneven(const Node& loop, const Level& level) {
  return std::ranges::any_of(loop.instances(), [&](const auto& entry) {
    const int s = entry.first;
    const isl::set instances = shadow(entry.second);  // a stride takes as much from each
    const isl::aff& position = loop.loop.position.at(s);
    isl::set across = instances;
    isl::set along = instances;
    for (const int k : varying_loops(s, instances, level.outer)) {
      isl::set& projection =
          isl_aff_involves_dims(position.get(), isl_dim_in, k, 1) == isl_bool_true ? across : along;
      projection = isl::manage(isl_set_eliminate(projection.release(), isl_dim_set, k, 1));
    }
    return !across.intersect(along).is_subset(instances);
  });
}

bool has_one_iteration(const Node& loop) {
  return std::ranges::all_of(loop.instances(), [&](const auto& entry) {
    const isl::aff& position = loop.loop.position.at(entry.first);
    const isl::val span = entry.second.max_val(position).sub(entry.second.min_val(position));
    return span.is_int() && span.lt(1);
  });
}

/// How many loops that may be long lie around a statement of `node`, at most, inside `level`.
int depth_of_work(const Nest& nest, const Node& node, const Level& level) {
  const auto may_be_long = [](const isl::pw_aff& extent) {
    return !is_always_under({extent}, tuning::kWorkForThreads);
  };
  return static_cast<int>(std::ranges::count_if(extents_inside(nest, node, level), may_be_long));
}

/// The innermost serial loop around a place.
struct Repetition {
  bool exists = false;
  int depth_of_work = 0;  ///< in one of its iterations
};

void give_threads(const Nest& nest, Node& node, const Level& level, const Repetition& repetition,
                  const Freedom& freedom) {
  Loop& loop = node.loop;
  loop.extents = extents_inside(nest, node, level);
  loop.is_repeated = repetition.exists;
  // Such as the edge of a grid, in a step that sweeps all of it.
  const bool is_minor = loop.extents.size() == 1 && repetition.depth_of_work > 1;
  loop.is_threaded = !is_minor && !is_always_under(loop.extents, tuning::kWorkForThreads);
  if (!loop.distribution.empty() || freedom.scan != kNone) return;
  loop.distribution = is_uneven(node, level) ? "static, 1" : "static";
  loop.is_balanced = std::ranges::any_of(
      node.instances(), [&](const auto& entry) { return nest.statements[entry.first].is_uneven; });
}

bool have_same_bounds(const Node& first, const Node& second) {
  return std::ranges::all_of(second.instances(), [&](const auto& entry) {
    const auto iterations_of = [&](const Node& node) {
      return shadow(
          entry.second.apply(isl::multi_aff(node.loop.position.at(entry.first)).as_map()));
    };
    return iterations_of(first).is_equal(iterations_of(second));
  });
}

/// A loop may be as short as a batch, or have one tile. Then the free loops just inside it, if they
/// have other lengths and further loops within, must share its threads.
void collapse_into(const Problem& problem, Node& outer, Level level) {
  const Freedom freedom = freedom_of(problem, outer, level);
  if (!freedom.is_total() || outer.loop.distribution != "static") return;
  Node* node = &outer;
  for (int count = 1; count < tuning::kMostCollapsedLoops && node->body.size() == 1; ++count) {
    level = level.inside(node->loop);
    Node& inner = node->body[0];
    const auto repeats = [&](const Node& child) {
      return child.is_loop() ||
             (!child.own.empty() && problem.nest.statements[child.own.begin()->first].has_loops);
    };
    if (!inner.is_loop() || !inner.loop.may_have_threads || inner.loop.unrolling.copies > 1 ||
        !inner.loop.unrolling.moves.empty() || std::ranges::none_of(inner.body, repeats) ||
        have_same_bounds(*node, inner) || !freedom_of(problem, inner, level).is_total())
      return;
    inner.loop.is_threaded = true;
    node = &inner;
  }
}

void assign_at(const Problem& problem, Node& node, Level level, Repetition repetition) {
  if (node.is_loop()) {
    const Loop& loop = node.loop;
    if (!loop.may_have_threads && loop.summands.empty()) return;
    const Freedom freedom = loop.may_have_threads ? freedom_of(problem, node, level) : Freedom();
    if (loop.may_have_threads && freedom.allows_threads() && !has_one_iteration(node)) {
      give_threads(problem.nest, node, level, repetition, freedom);
      if (node.loop.is_threaded) collapse_into(problem, node, level);
      return;
    }
    level = level.inside(loop);
    // A wave holds whole tiles, beside which the cost of a pragma is small.
    if (loop.summands.empty()) repetition = {true, depth_of_work(problem.nest, node, level)};
  }
  for (Node& child : node.body)
    assign_at(problem, child, level.among(child.instances()), repetition);
}

}  // namespace

void assign_threads(const Problem& problem, Node& schedule) {
  assign_at(problem, schedule, {.dependences = problem.dependences}, {});
}

}  // namespace treadle::loops
