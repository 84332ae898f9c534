#include "loops/schedule/obstacles.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace treadle::loops {
namespace {

std::string reason_for(const Nest& nest, const Dependence& obstacle) {
  const Array& array = nest.arrays[obstacle.array];
  for (const Statement& statement : nest.statements) {
    for (const Selection* selection : statement.selections_of(obstacle.array)) {
      if (!selection->flaw.empty()) return selection->flaw;
    }
  }
  const auto sets_a_flag = [&](const Statement& statement) {
    const auto is_read = [&](const Access& access) {
      return access.array == obstacle.array && !access.writes;
    };
    return std::ranges::none_of(statement.accesses, is_read);
  };
  if (array.rank == 0 && std::ranges::all_of(nest.statements, sets_a_flag)) {
    return fmt::format(
        "{0} keeps what the last iteration to set it has stored; "
        "for a flag, write `if (test) {0} = 1` in the loop itself, and no other store to it",
        array.name);
  }
  if (array.rank == 0) {
    return fmt::format(
        "{} carries a value from one iteration to the next; if it can be, compute "
        "it from the counter, or set it first in each iteration",
        array.name);
  }
  const std::string example = example_of(nest, obstacle);
  if (example.starts_with("two iterations may"))
    return example + "; if none ever do, give the loop `#pragma omp parallel for` yourself";
  return fmt::format(
      "{}; unless one iteration needs the result of another, write to a second array", example);
}

std::string reason_for(const Problem& problem, const Node& loop, const Level& level,
                       const Freedom& freedom) {
  Problem lax = problem;
  lax.reassociate = true;
  const Freedom reordered = freedom_of(lax, loop, level);
  if (reordered.allows_threads())
    return "the order of floating-point operations is kept; --reassociate would give it threads";
  if (!reordered.obstacles.empty()) {
    // A scalar is the surest cause. An array may be in doubt just because that is its subscript.
    const auto is_of_array = [&](const Dependence& d) {
      return problem.nest.arrays[d.array].rank > 0;
    };
    return reason_for(problem.nest,
                      *std::ranges::min_element(reordered.obstacles, {}, is_of_array));
  }
  const Freedom& lacking = freedom.obstacles.empty() ? freedom : reordered;
  const auto reduction = std::ranges::find_if(lacking.reductions, [](const Reduction& each) {
    return each.item.empty() && !each.has_copies;
  });
  return fmt::format(
      "threads cannot have their own totals for {}; gather them in a local "
      "variable, or with += in a plain array of numbers",
      problem.nest.arrays[reduction->array].name);
}

void add_serial_loops(const Problem& problem, const Node& node, Level level,
                      std::vector<SerialLoop>& found) {
  if (node.is_loop()) {
    const Freedom freedom = freedom_of(problem, node, level);
    if (freedom.allows_threads()) return;
    const Nest& nest = problem.nest;
    const int loop = nest.statements[node.instances().begin()->first].loops[level.outer.size()];
    found.push_back({nest.loops[loop].code, reason_for(problem, node, level, freedom)});
    level = level.inside(node.loop);
  }
  for (const Node& child : node.body)
    add_serial_loops(problem, child, level.among(child.instances()), found);
}

}  // namespace

std::vector<SerialLoop> serial_loops(const Problem& problem) {
  std::vector<SerialLoop> found;
  add_serial_loops(problem, source_schedule(problem.nest), {.dependences = problem.dependences},
                   found);
  return found;
}

}  // namespace treadle::loops
