#include "loops/describe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/analysis/partitions.hpp"
#include "loops/emit/guard.hpp"
#include "loops/emit/lines.hpp"
#include "loops/schedule/freedom.hpp"

namespace treadle::loops {
namespace {

StatementNote describe_statement(const Nest& nest, int s) {
  const Source& source = nest.unit->source;
  const Statement& statement = nest.statements[s];
  StatementNote note{statement.name, source.place_of(statement.code->span.begin)};
  for (const std::string& line : lines_of(source[statement.code->span], "")) {
    note.text += (note.text.empty() ? "" : " ") +
                 line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
  }
  for (int k = 0; k < statement.depth(); ++k) note.loops.push_back(nest.counter_name(s, k));
  return note;
}

/// What threads need, in a loop that nothing binds.
std::string provisos_of(const Nest& nest, const Freedom& freedom) {
  std::string text;
  const auto add = [&](const std::string& words, int array) {
    text += (text.empty() ? "" : ", ") + words + nest.arrays[array].name;
  };
  for (const Reduction& reduction : freedom.reductions)
    add(reduction.op + " into ", reduction.array);
  for (const Contest& contest : freedom.contests) {
    const bool has_key = contest.entries[0].selection->has_key();
    for (const int array : contest.arrays)
      add(has_key ? "the best iteration's " : "the last value of ", array);
  }
  for (const int array : freedom.scratch) add("each thread has its own ", array);
  for (const int array : freedom.stretched) add("if each iteration has its own stretch of ", array);
  return text;
}

/// `strict` allows what the user does, and `lax` also any order of floating-point operations.
void judge_source_loop(const Problem& strict, const Problem& lax, const Node& loop,
                       const Level& level, LoopNote& note) {
  const Nest& nest = strict.nest;
  const Freedom freedom = freedom_of(strict, loop, level);
  if (!freedom.obstacles.empty()) {
    note.verdict = "sequential";
    note.reason = example_of(nest, freedom.obstacles[0]);
    const Freedom reordered = freedom_of(lax, loop, level);
    if (reordered.obstacles.empty())
      note.reason += fmt::format("; --reassociate makes it a {}",
                                 reordered.scan == kNone ? "reduction" : "scan");
  } else if (freedom.scan != kNone) {
    note.verdict = "scan";
    note.reason = fmt::format("{} keeps a running {}", nest.statements[freedom.scan].name,
                              nest.statements[freedom.scan].update.op);
  } else {
    note.verdict = freedom.reduces() ? "reduction" : "parallel";
    note.reason = provisos_of(nest, freedom);
  }
}

void describe_loops(const Problem& strict, const Problem& lax, const Node& node, Level level,
                    std::vector<LoopNote>& notes) {
  const Nest& nest = strict.nest;
  if (node.is_loop()) {
    const Instances instances = node.instances();
    const SourceLoop& source =
        nest.loops[nest.statements[instances.begin()->first].loops[level.outer.size()]];
    LoopNote note{node.loop.name, nest.unit->source.place_of(source.code->span.begin),
                  static_cast<int>(level.outer.size())};
    for (const auto& [s, ignored] : instances) note.statements.push_back(nest.statements[s].name);
    judge_source_loop(strict, lax, node, level, note);
    notes.push_back(note);
    level = level.inside(node.loop);
  }
  for (const Node& child : node.body)
    describe_loops(strict, lax, child, level.among(child.instances()), notes);
}

std::vector<std::string> arrays_to_replicate(const Nest& nest, const Dependences& sharing) {
  const auto all_split = [&](const Dependences& shared) {
    return std::ranges::none_of(islands_of(nest, shared),
                                [](const Island& island) { return island.splits.empty(); });
  };
  const auto without = [&](const std::set<int>& copied) {
    Dependences rest = sharing;
    std::erase_if(rest, [&](const Dependence& d) { return copied.contains(d.array); });
    return rest;
  };
  std::set<int> copied;
  for (const Dependence& shared : sharing) {
    if (!nest.arrays[shared.array].is_written) copied.insert(shared.array);
  }
  if (all_split(sharing) || !all_split(without(copied))) return {};
  std::vector<std::string> names;
  for (const int array : std::set(copied)) {
    copied.erase(array);
    if (all_split(without(copied))) continue;
    copied.insert(array);
    names.push_back(nest.arrays[array].name);
  }
  return names;
}

}  // namespace

NestNote describe_nest(const Nest& nest, bool reassociate) {
  NestNote note{nest.function->name, nest.unit->source.place_of(nest.span.begin)};
  for (int s = 0; s < std::ssize(nest.statements); ++s)
    note.statements.push_back(describe_statement(nest, s));
  for (const Array& array : nest.arrays) {
    if (array.is_private() && std::ranges::count(note.private_variables, array.root->name) == 0)
      note.private_variables.push_back(array.root->name);
  }
  note.dependences = describe_dependences(nest);

  const Problem strict(nest, reassociate);
  Problem lax = strict;
  lax.reassociate = true;
  describe_loops(strict, lax, source_schedule(nest), {.dependences = strict.dependences},
                 note.loops);

  const Dependences sharing = sharing_in(nest);
  for (const Island& island : islands_of(nest, sharing))
    note.partitions.push_back(describe_island(nest, island));
  note.to_replicate = arrays_to_replicate(nest, sharing);
  const Guard guard = guard_of(nest, source_schedule(nest));
  note.checks = guard.checks;
  note.inspections = guard.findings;
  return note;
}

}  // namespace treadle::loops
