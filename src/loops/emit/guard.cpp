#include "loops/emit/guard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "loops/emit/contests.hpp"
#include "loops/emit/copies.hpp"
#include "loops/emit/preamble.hpp"
#include "loops/inspect/inspections.hpp"
#include "loops/model/affine.hpp"

namespace treadle::loops {
namespace {

/// Sizes below this are not worth a branch in the check.
constexpr int kTypicalSize = 64;

/// That spares an inspection. A plain comparison of addresses costs nothing, and stays.
bool are_allocated_apart(const Array& first, const Array& second) {
  const auto is_known = [](const Array& array) {
    return array.rank > 0 && array.path.empty() && !array.has_rows() &&
           !array.root->origins.empty();
  };
  const Origins& origins = first.root->origins;
  return is_known(first) && is_known(second) &&
         (needs_inspection(first) || needs_inspection(second)) &&
         std::ranges::find_first_of(origins, second.root->origins) == origins.end();
}

std::vector<std::pair<int, int>> pairs_to_check(const Nest& nest) {
  std::vector<int> used;
  for (int a = 0; a < std::ssize(nest.arrays); ++a) {
    const Array& array = nest.arrays[a];
    const bool is_parameter = array.rank == 0 && nest.parameters.contains(array.name);
    if (array.stored_by == kNone && (is_parameter || !nest.footprint(a).is_empty()))
      used.push_back(a);
  }
  std::vector<std::pair<int, int>> pairs;
  for (const int a : used) {
    for (const int b : used) {
      const Array& first = nest.arrays[a];
      const Array& second = nest.arrays[b];
      // The rows behind one table may overlap each other.
      const bool may_meet = a == b ? first.has_rows() : a < b && may_overlap(first, second);
      if (may_meet && (first.is_written || second.is_written) &&
          !are_allocated_apart(first, second))
        pairs.emplace_back(a, b);
    }
  }
  return pairs;
}

/// The sizes at which every statement runs, but for those that run only if others do not, or only
/// at small sizes. There, the ranges of the arrays have few cases.
isl::set usual_sizes(const Nest& nest) {
  isl::set large = pinned_values(nest);
  for (const auto& [name, ignored] : nest.parameters) {
    if (!nest.pinned.contains(name))
      large = large.intersect(parameter(nest.ctx(), name).ge_set(number(nest.ctx(), kTypicalSize)));
  }
  isl::set usual = anything(nest.ctx());
  for (const Statement& statement : nest.statements) {
    const isl::set runs = shadow(statement.domain.params());
    if (large.is_subset(runs)) usual = usual.intersect(runs).coalesce();
  }
  return usual;
}

/// OpenMP reads and writes the whole of a reduced section, so the original must touch both ends.
isl::set sizes_for_reductions(const Nest& nest, const Node& schedule) {
  isl::set sizes = anything(nest.ctx());
  schedule.for_each_loop([&](const Node& node) {
    for (const int a : arrays_with_copies(nest, node.loop))
      sizes = sizes.intersect(nest.footprint(a).params());
    for (const Reduction& reduction : node.loop.freedom.reductions) {
      const Array& array = nest.arrays[reduction.array];
      if (!reduction.item.ends_with(']') || array.type.kind != Type::Kind::pointer) continue;
      const isl::set touched = nest.footprint(reduction.array);
      const isl::set section = touched.project_out_all_params();
      for (const isl::set& end : {section.lexmin(), section.lexmax()})
        sizes = sizes.intersect(touched.intersect(end).params());
    }
  });
  return sizes;
}

/// The parameters that may trap, the last to be evaluated first.
std::vector<std::string> risky_parameters(const Nest& nest) {
  std::vector<std::string> names;
  for (const auto& [name, parameter] : nest.parameters) {
    if (parameter.may_trap) names.push_back(name);
  }
  std::ranges::sort(names, std::greater(),
                    [&](const std::string& name) { return nest.parameters.at(name).order; });
  return names;
}

/// Ever narrower sets that end with `required`. A pointer may be null while an outer loop is empty,
/// and a divisor zero, so what depends on them is tested last.
std::vector<isl::set> stages_of(const Nest& nest, const isl::set& required) {
  std::vector stages{required};
  for (const std::string& name : risky_parameters(nest)) {
    const isl::id id = isl::manage(isl_id_alloc(nest.ctx().get(), name.c_str(), nullptr));
    stages.insert(stages.begin(), stages.front().project_out_param(id));
  }
  return stages;
}

/// The pointers through which the checks and bounds read members, outermost first. The original may
/// follow one only under a condition, and so allow it to be null.
std::set<std::string> followed_pointers(const Nest& nest, const Guard& guard) {
  std::vector<Path> used;
  used.reserve(nest.parameters.size());
  for (const auto& [name, parameter] : nest.parameters) used.push_back(parameter.path);
  for (const auto& [first, second] : guard.apart) {
    for (const int a : {first, second}) used.push_back({nest.arrays[a].root, nest.arrays[a].path});
  }
  for (const auto& [a, ignored] : guard.reaches)
    used.push_back({nest.arrays[a].root, nest.arrays[a].path});
  std::set<std::string> pointers;
  for (const auto& [a, ignored] : guard.reaches) {
    // The loop may test it, and would then see the copy.
    const Type& type = nest.arrays[a].type;
    if (type.kind == Type::Kind::pointer && type.container == Type::Container::none)
      pointers.insert(nest.arrays[a].name);
  }
  for (const auto& [root, path, subscripts] : used) {
    // The original certainly follows a path with subscripts.
    if (!root || path.find('[') != std::string::npos) continue;
    const std::size_t first = root->type.kind == Type::Kind::array ? 1 : 0;
    for (auto arrow = path.find("->", first); arrow != std::string::npos;
         arrow = path.find("->", arrow + 1))
      pointers.insert(root->name + path.substr(0, arrow));
  }
  return pointers;
}

}  // namespace

std::string bounds_of(const Nest& nest, int a, const isl::set& known) {
  const Array& array = nest.arrays[a];
  if (array.rank == 0) return fmt::format("&{0}, &{0} + 1", array.name);
  // OpenMP copies all of a scratch array back.
  const bool is_whole =
      !array.is_bounded || (array.scratch != Array::Scratch::no && array.fits_the_stack());
  const Reach reach = is_whole ? Reach{"0", array.length()} : reach_of(nest, a, known);
  const auto at = [&](const std::string& offset) {
    return offset == "0" ? array.address() : array.address() + " + " + offset;
  };
  return fmt::format("{}, {}", at(reach.begin), at(reach.end));
}

isl::set pinned_values(const Nest& nest) {
  isl::set values = anything(nest.ctx());
  for (const auto& [name, value] : nest.pinned)
    values = values.intersect(parameter(nest.ctx(), name).eq_set(number(nest.ctx(), value)));
  return values;
}

Reach reach_of(const Nest& nest, int array, const isl::set& known) {
  const Expressions expressions(nest);
  const std::vector<isl::pw_aff>& lengths = nest.arrays[array].row_lengths;
  const isl::set elements = nest.footprint(array).intersect_params(known);
  const auto offset = [&](const auto& extreme, int past) {
    Sum sum = expressions.sum(extreme(elements, 0), known);
    for (int k = 0; k < std::ssize(lengths); ++k) {
      const bool is_zero = sum.is_constant() && sum.constant() == 0;
      const Sum rows = is_zero ? sum
                               : Sum(fmt::format("((long){} * {})", sum.operand(),
                                                 expressions.sum(lengths[k], known).operand()));
      sum = rows + expressions.sum(extreme(elements, k + 1), known);
    }
    return (sum + past).operand();
  };
  return {offset(least, 0), offset(greatest, 1)};
}

void require(const Nest& nest, const isl::set& required, Guard& guard) {
  const std::vector<std::string> risky = risky_parameters(nest);
  std::size_t unread = risky.size();
  for (const isl::set& stage : stages_of(nest, required)) {
    if (unread < risky.size()) guard.readable_after[risky[unread]] = guard.checks.size();
    --unread;
    if (!guard.known.is_subset(stage))
      guard.checks.push_back(Expressions(nest).condition(stage, guard.known));
    guard.known = guard.known.intersect(stage);
  }
}

Guard guard_of(const Nest& nest, const Node& schedule) {
  Guard guard{.checks = checks_of_premises(nest),
              .known = pinned_values(nest),
              .apart = pairs_to_check(nest)};
  // A macro may be given another value when the file is compiled.
  for (const auto& [name, value] : nest.pinned)
    guard.checks.push_back(fmt::format("{} == {}", name, value));

  schedule.for_each_loop([&](const Node& node) {
    for (const int a : arrays_with_copies(nest, node.loop)) guard.reaches[a] = {};
    guard.checks += checks_of_keys(nest, node.loop);
    for (const int a : node.loop.freedom.scratch) {
      const Array& array = nest.arrays[a];
      if (array.fits_the_stack() && !array.type.is_number())
        guard.checks.push_back(fmt::format("sizeof {} <= {}", array.name, kLargestLocal));
    }
  });

  const isl::set possible = nest.possible.intersect(guard.known);
  const isl::set assumed = nest.assumed.intersect(sizes_for_reductions(nest, schedule));
  if (!guard.apart.empty() || !guard.reaches.empty() || !possible.is_subset(assumed) ||
      !risky_parameters(nest).empty()) {
    const isl::set usual = usual_sizes(nest);
    const isl::set required = usual.intersect(assumed.gist(possible.intersect(usual))).coalesce();
    require(nest, stages_of(nest, required).front(), guard);
    for (const std::string& pointer : followed_pointers(nest, guard))
      guard.checks.push_back(pointer + " != 0");
    require(nest, required, guard);
  }
  for (const auto& [first, second] : guard.apart) {
    if (needs_inspection(nest.arrays[first]) || needs_inspection(nest.arrays[second])) continue;
    guard.checks.push_back(fmt::format("TL_APART({}, {})", bounds_of(nest, first, guard.known),
                                       bounds_of(nest, second, guard.known)));
  }
  add_inspections(nest, schedule, guard);
  return guard;
}

}  // namespace treadle::loops
