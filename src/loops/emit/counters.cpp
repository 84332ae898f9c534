#include "loops/emit/counters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/c/liveness.hpp"
#include "loops/emit/expressions.hpp"

namespace treadle::loops {
namespace {

/// The points (time, value) at which a loop over `counter` ends.
isl::set endings_of(const Nest& nest, const Variable* counter) {
  std::size_t depth = 0;
  for (const SourceLoop& loop : nest.loops) depth = std::max(depth, loop.outer.size());
  const int width = static_cast<int>(2 * depth + 2);
  isl::set endings = isl::set::empty(isl::space::unit(nest.ctx()).add_unnamed_tuple(width));
  for (int l = 0; l < std::ssize(nest.loops); ++l) {
    const SourceLoop& loop = nest.loops[l];
    if (loop.counter != counter) continue;
    const isl::space space = loop.exits.space();
    isl::multi_aff point = space.add_unnamed_tuple(width).zero_multi_aff();
    const int own = static_cast<int>(loop.outer.size());
    for (int k = 0; k < own; ++k) {
      point =
          point.set_at(2 * k, point.at(2 * k).add_constant(loop.outer[k]))
              .set_at(2 * k + 1,
                      coordinate(space, k).scale(nest.loops[loop.outer[k]].is_downward ? -1 : 1));
    }
    point = point.set_at(2 * own, point.at(2 * own).add_constant(l))
                .set_at(width - 1, coordinate(space, own));
    endings = endings.unite(loop.exits.apply(point.as_map()));
  }
  return endings;
}

}  // namespace

Lines final_counter_values(const Nest& nest, const isl::set& known) {
  const Expressions expressions(nest);
  Lines lines;
  std::set<const Variable*> done;
  for (const SourceLoop& loop : nest.loops) {
    const Variable* counter = loop.counter;
    if (is_declared_in(nest, counter) || !done.insert(counter).second ||
        !is_read_after(*nest.function, nest.span, *counter))
      continue;
    const isl::set endings = endings_of(nest, counter).intersect_params(known);
    if (endings.is_empty()) continue;
    const isl::pw_aff value =
        endings.lexmax_pw_multi_aff().at(static_cast<int>(endings.tuple_dim()) - 1).coalesce();
    const Lines assignment{
        fmt::format("{} = {};", counter->name, expressions.sum(value, known).alone())};
    lines += known.is_subset(value.domain())
                 ? assignment
                 : governed(fmt::format("if ({})", expressions.condition(value.domain(), known)),
                            assignment);
  }
  return lines;
}

}  // namespace treadle::loops
