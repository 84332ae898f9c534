#include "petsc/options.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace treadle::petsc {
namespace {

// PETSc's macros need their parameter to have this name.
// NOLINTBEGIN(readability-identifier-naming, readability-function-cognitive-complexity)

template <class Enum>
PetscErrorCode read_choice(OptionItems PetscOptionsObject, const char* option, const char* help,
                           std::span<const Enum> choices, Enum& value) {
  std::vector<std::string> names;
  for (const Enum choice : choices) names.emplace_back(name(choice));
  std::vector<const char*> list(names.size());
  std::ranges::transform(names, list.begin(), [](const std::string& text) { return text.c_str(); });
  auto index = static_cast<PetscInt>(std::ranges::find(choices, value) - choices.begin());
  const PetscErrorCode code = PetscOptionsEList(option, help, nullptr, list.data(),
                                                std::ssize(list), list[index], &index, nullptr);
  value = choices[index];
  return code;
}

}  // namespace

PetscErrorCode read_options(OptionItems PetscOptionsObject, Options& options) {
  PetscFunctionBegin;
  PetscOptionsHeadBegin(PetscOptionsObject, "Treadle options");
  PetscCall(
      read_choice(PetscOptionsObject, "-pc_treadle_method", "Method", methods(), options.method));
  PetscCall(read_choice(PetscOptionsObject, "-pc_treadle_precond", "The method's preconditioner",
                        preconditioners(), options.preconditioner));
  PetscCall(PetscOptionsReal("-pc_treadle_rtol", "Relative residual; with 0, x is accurate",
                             nullptr, options.rtol, &options.rtol, nullptr));
  PetscCall(PetscOptionsReal("-pc_treadle_atol", "Absolute residual", nullptr, options.atol,
                             &options.atol, nullptr));
  PetscCall(PetscOptionsInt("-pc_treadle_max_it", "Iterations before a solve fails; 0 is automatic",
                            nullptr, options.max_it, &options.max_it, nullptr));
  PetscCall(PetscOptionsInt("-pc_treadle_expected_solves", "About how many a set-up will serve",
                            nullptr, options.expected_solves, &options.expected_solves, nullptr));
  PetscCall(PetscOptionsInt("-pc_treadle_threads", "Of each rank; 0 is its share of the node",
                            nullptr, options.threads, &options.threads, nullptr));
  PetscCall(PetscOptionsBool("-pc_treadle_precondition_only",
                             "Apply Treadle's preconditioner once, in place of a solve", nullptr,
                             options.precondition_only, &options.precondition_only, nullptr));
  PetscOptionsHeadEnd();
  PetscFunctionReturn(PetscErrorCode{});
}

// NOLINTEND(readability-identifier-naming, readability-function-cognitive-complexity)

SolverOptions Options::for_solver() const {
  SolverOptions solver{.method = method,
                       .preconditioner = preconditioner,
                       .atol = atol,
                       .expected_solves = expected_solves,
                       .threads = static_cast<int>(threads)};
  if (rtol != 0) solver.rtol = rtol;
  if (max_it != 0) solver.max_iterations = max_it;
  return solver;
}

}  // namespace treadle::petsc
