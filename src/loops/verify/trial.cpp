#include "loops/verify/trial.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/emit/size_tests.hpp"
#include "loops/verify/roles.hpp"

namespace treadle::loops {
namespace {

/// Short rows keep the work of a trial in bounds, and make threads meet in the same elements.
constexpr std::int64_t kMostIndices = 16;

}  // namespace

TrialWriter::TrialWriter(const Nest& nest, const Guard& guard, Lines versions)
    : nest_(nest),
      versions_(std::move(versions)),
      expressions_(nest),
      known_(pinned_values(nest)),
      goals_(goals_of(nest, guard.known)),
      suggestions_(sizes_that_reach(nest, goals_)),
      offsets_(arrays_of_offsets(nest)) {
  for (const Statement& statement : nest.statements) {
    has_indices_ = has_indices_ ||
                   std::ranges::any_of(statement.accesses,
                                       [](const Access& access) { return !access.doubt.empty(); });
  }
  find_variables();
  for (const LocalType& type : nest.function->local_types) {
    if (type.scope.contains(nest.span))
      setup_.push_back(std::string(nest.unit->source[type.text]) + ';');
  }
  declare_named_constants();
  for (const Variable* variable : variables_) declare(*variable);
  size_members();
  Guard modelled{.known = known_};
  require(nest, nest.assumed.gist(nest.possible), modelled);
  for (const std::string& check : modelled.checks)
    setup_.push_back(fmt::format("if (!({})) return 0;", check));
  for (int a = 0; a < std::ssize(nest.arrays); ++a) {
    const Array& array = nest.arrays[a];
    if (array.is_private() || array.stored_by != kNone || nest.footprint(a).is_empty()) continue;
    if (array.has_rows()) {
      provide_rows(a);
    } else if (array.rank > 0) {
      provide_array(a);
    } else if (!array.path.empty() && !nest.parameters.contains(array.name)) {
      provide_scalar(array.name, array.type, true);
    }
  }
  setup_ += {fmt::format("const int tl_grades[] = {{{}0}};", grades()),
             fmt::format("if (!tl_accepts({}, 0{}, tl_grades)) return 0;", work(), bytes_),
             fmt::format("tl_limit_indices({});", std::min(nest.shortest_dimension, kMostIndices))};
  offer_overlaps(guard);
}

Lines TrialWriter::body() const {
  Lines before = setup_;
  ((before += allocation_) += filling_) += resizing_;
  Lines lines;
  for (const HelperMacro& macro : helpers_in(joined(before, "", "\n")))
    lines += {"#define " + macro.name + macro.definition};
  return (((lines += before) += versions_) += recording_) += {"return 1;"};
}

Lines TrialWriter::globals() const {
  std::string statements;
  for (const Goal& goal : goals_) statements += fmt::format("\"{}\", ", goal.statement);
  Lines lines{
      fmt::format("const char *const tl_statements[] = {{{}0}};", statements),
      fmt::format("const int tl_suggestions = {}, tl_pairs = {};", suggestions_.size(), pairs_)};
  for (const Variable* variable : variables_) {
    if (is_real(*variable) && variable->is_defined_elsewhere)
      lines.push_back(fmt::format("__typeof__({0}) {0} = {{0}};", variable->name));
  }
  return lines;
}

/// How many grades of each goal the sizes reach, each followed by a comma.
std::string TrialWriter::grades() const {
  std::string list;
  for (const Goal& goal : goals_) {
    for (const isl::set& grade : goal.grades) {
      list += fmt::format("!!({}){}", expressions_.condition(grade, known_),
                          &grade == &goal.grades.back() ? ", " : " + ");
    }
  }
  return list;
}

/// An upper bound of the number of statement instances, or an estimate where data decide.
std::string TrialWriter::work() const {
  std::string sum = "0";
  for (const Statement& statement : nest_.statements) {
    std::vector<isl::pw_aff> lengths = loop_lengths_of(statement);
    if (statement.has_loops)
      lengths.insert(lengths.end(), statement.weights.begin(), statement.weights.end());
    sum += fmt::format(" + (({}) ? __builtin_fabs({}) : 0)",
                       expressions_.condition(statement.domain.params(), known_),
                       product_of(expressions_, lengths));
  }
  return sum;
}

}  // namespace treadle::loops
