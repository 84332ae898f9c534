#include "loops/schedule/freedom.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/model/updates.hpp"

namespace treadle::loops {
namespace {

/// Each thread gets a copy of a reduced array on its stack.
constexpr std::int64_t kLongestReducedArray = 1024;

bool touches(const Statement& statement, int array) {
  return std::ranges::count(statement.accesses, array, &Access::array) > 0;
}

template <class Test>
bool has_access(const Nest& nest, int array, const Test& test) {
  return std::ranges::any_of(nest.statements, [&](const Statement& statement) {
    return std::ranges::any_of(statement.accesses, [&](const Access& access) {
      return access.array == array && test(access);
    });
  });
}

std::string reduction_item(const Nest& nest, int a) {
  const Array& array = nest.arrays[a];
  if (!array.element.is_number()) return {};
  if (!array.variable_name().empty()) return array.variable_name();
  if (array.rank != 1 || !array.path.empty() || array.type.container != Type::Container::none)
    return {};
  // Another pointer to it would not lead to a thread's own copy.
  const auto is_indirect = [&](const Access& access) {
    return !access.site->has([&](const Syntax& node) { return node.variable == array.root; });
  };
  // OpenMP touches the whole section, which need not exist unless the original does so too.
  const auto may_not_exist = [&](const Access& access) {
    return !access.is_certain && array.type.kind == Type::Kind::pointer;
  };
  if (has_access(nest, a, is_indirect) || has_access(nest, a, may_not_exist)) return {};
  const isl::set elements = nest.footprint(a).project_out_all_params();
  const isl::val first = elements.dim_min_val(0);
  const isl::val count = elements.dim_max_val(0).sub(first).add(1);
  if (!count.is_int() || first.is_neg() || count.gt(kLongestReducedArray)) return {};
  if (!elements.is_equal(shadow(elements).polyhedral_hull())) return {};
  return fmt::format("{}[{}:{}]", array.name, first.num_si(), count.num_si());
}

std::optional<Reduction> reduction_into(const Problem& problem, int array,
                                        const Instances& instances) {
  std::set<std::string> ops;
  for (const auto& [s, ignored] : instances) {
    const Statement& statement = problem.nest.statements[s];
    if (touches(statement, array))
      ops.insert(accumulation_in(statement, array, problem.reassociate));
  }
  if (ops.size() != 1 || ops.contains("")) return std::nullopt;
  const std::string& op = *ops.begin();
  const Array& target = problem.nest.arrays[array];
  const auto is_doubtful = [](const Access& access) { return !access.doubt.empty(); };
  if (!target.holder.empty() || !has_access(problem.nest, array, is_doubtful))
    return Reduction{op, array, reduction_item(problem.nest, array)};
  // A copy starts as zeros, and only what has changed in it is added to the array.
  const bool has_copies = (op == "+" || op == "|" || op == "^") && target.element.is_number() &&
                          !target.mentions.empty();
  return Reduction{op, array, "", has_copies};
}

/// A target that the loop does not carry may be declared inside it.
Contest contest_in(const Nest& nest, const Node& loop, const Dependences& carried, int array) {
  std::vector<int> statements;
  for (const auto& [s, ignored] : loop.instances()) statements.push_back(s);
  const Contest contest = contest_for(nest, statements, array);
  const auto is_carried = [&](int a) {
    return std::ranges::count(carried, a, &Dependence::array) > 0;
  };
  return std::ranges::all_of(contest.arrays, is_carried) ? contest : Contest();
}

/// Whether it is the only outermost loop of the nest, with the iterations that it has in the text.
bool is_outermost(const Nest& nest, const Node& loop, const Level& level) {
  return level.outer.empty() && nest.code[0] == nest.loops[0].code && nest.code.size() == 1 &&
         std::ranges::all_of(loop.loop.position, [&](const auto& entry) {
           const isl::aff own = coordinate(nest.statements[entry.first].domain.space(), 0)
                                    .scale(nest.loops[0].is_downward ? -1 : 1);
           return isl_aff_plain_is_equal(entry.second.get(), own.get()) == isl_bool_true;
         });
}

/// Whether it is written as the rows of a sparse or packed matrix are.
bool may_have_stretches(const Nest& nest, int array) {
  const auto is_doubtful_write = [](const Access& a) { return a.writes && !a.doubt.empty(); };
  const auto is_scattered = [](const Access& a) { return a.is_scattered && !a.doubt.empty(); };
  return !nest.arrays[array].has_rows() && has_access(nest, array, is_doubtful_write) &&
         !has_access(nest, array, is_scattered);
}

/// Of `s[i] = s[i - 1] + x[i]`: the reads of s[i - 1]. Empty for any other statement.
std::vector<int> previous_totals(const Problem& problem, const Node& loop, const Level& level) {
  const auto& [s, instances] = *loop.body[0].own.begin();
  const Statement& statement = problem.nest.statements[s];
  if (!statement.update.may_reorder(problem.reassociate)) return {};
  const Access& target = statement.accesses[statement.update.target];
  if (!target.is_certain || !target.site->owns_span) return {};

  const isl::pw_aff position = loop.loop.position.at(s);
  const isl::map together = level_pairs(s, instances, level.outer);
  const isl::map later =
      together.intersect(isl::manage(isl_pw_aff_lt_map(position.copy(), position.copy())));
  const isl::map next = together.intersect(
      isl::manage(isl_pw_aff_eq_map(position.add_constant(1).release(), position.copy())));
  if (!next.range().is_equal(later.range())) return {};

  std::vector<int> previous;
  for (int k = 0; k < std::ssize(statement.accesses); ++k) {
    const Access& access = statement.accesses[k];
    if (access.array != target.array) continue;
    const isl::map pairs = meeting(target, access).intersect(later.unite(later.reverse()));
    if (pairs.is_empty()) continue;
    if (!pairs.is_equal(next) || !access.site->owns_span ||
        std::ranges::count(statement.update.operands, k) == 0)
      return {};
    previous.push_back(k);
  }
  return statement.update.allows_operands(previous.size()) ? previous : std::vector<int>();
}

/// Of `sum += x[i]; y[i] = sum;`, in either order: the update. Else kNone.
int running_scalar(const Problem& problem, const Node& loop, const Level& level, int array) {
  const auto writes_it = [&](const Node& child) {
    return std::ranges::any_of(
        problem.nest.statements[child.own.begin()->first].accesses,
        [&](const Access& access) { return access.array == array && access.writes; });
  };
  if (problem.nest.arrays[array].variable_name().empty() ||
      std::ranges::count_if(loop.body, writes_it) != 1)
    return kNone;
  const bool is_inclusive = writes_it(loop.body.front());
  const int update = (is_inclusive ? loop.body.front() : loop.body.back()).own.begin()->first;
  const Statement& statement = problem.nest.statements[update];
  if (statement.update.op.empty() || accumulation_in(statement, array, problem.reassociate).empty())
    return kNone;
  // OpenMP may run all the updates before the other statements.
  const auto feeds_update = [&](const Dependence& d) {
    return d.sink == update && d.array != array;
  };
  return std::ranges::any_of(level.dependences, feeds_update) ? kNone : update;
}

void recognise_scan(const Problem& problem, const Node& loop, const Level& level,
                    Freedom& freedom) {
  const int array = freedom.obstacles[0].array;
  const auto is_statement = [](const Node& child) { return child.kind == Node::Kind::statement; };
  if (freedom.reduces() || !freedom.scratch.empty() || !freedom.stretched.empty() ||
      !std::ranges::all_of(loop.body, is_statement) ||
      std::ranges::count(freedom.obstacles, array, &Dependence::array) !=
          std::ssize(freedom.obstacles)) {
    return;
  }
  if (loop.body.size() > 1) {
    freedom.scan = running_scalar(problem, loop, level, array);
  } else if (freedom.previous = previous_totals(problem, loop, level); !freedom.previous.empty()) {
    freedom.scan = loop.body[0].own.begin()->first;
  }
  if (freedom.scan != kNone) freedom.obstacles.clear();
}

}  // namespace

Problem::Problem(const Nest& model, bool may_reassociate)
    : nest(model),
      reassociate(may_reassociate),
      conflicts(conflicts_in(model)),
      dependences(between_same_copies(model, conflicts)) {}

Level Level::inside(const Loop& loop) const {
  Level inner = *this;
  inner.outer.push_back(loop.position);
  // Steps that are never negative sum to zero only if each is zero, which isl finds far easier.
  for (const Position& position :
       loop.summands.empty() ? std::vector{loop.position} : loop.summands) {
    inner.dependences = level_in(inner.dependences, position);
  }
  return inner;
}

Level Level::among(const Instances& instances) const {
  return {outer, loops::among(dependences, instances)};
}

bool is_free(const Loop& loop, const Level& level) {
  return carried_by(level.dependences, loop.position).empty();
}

Freedom freedom_of(const Problem& problem, const Node& loop, const Level& level) {
  Freedom freedom;
  const Nest& nest = problem.nest;
  std::set<int> resolved;
  const Dependences all_carried = carried_by(level.dependences, loop.loop.position);
  for (const Dependence& carried : all_carried) {
    const int array = carried.array;
    if (resolved.contains(array)) continue;
    if (nest.arrays[array].scratch != Array::Scratch::no && is_outermost(nest, loop, level)) {
      freedom.scratch.push_back(array);
    } else if (may_have_stretches(nest, array) && is_outermost(nest, loop, level)) {
      freedom.stretched.push_back(array);
    } else if (const auto reduction = reduction_into(problem, array, loop.instances())) {
      freedom.reductions.push_back(*reduction);
    } else if (const Contest contest = contest_in(nest, loop, all_carried, array);
               !contest.arrays.empty()) {
      freedom.contests.push_back(contest);
      resolved.insert(contest.arrays.begin(), contest.arrays.end());
    } else {
      freedom.obstacles.push_back(carried);
      continue;
    }
    resolved.insert(array);
  }
  if (!freedom.obstacles.empty()) recognise_scan(problem, loop, level, freedom);
  return freedom;
}

}  // namespace treadle::loops
