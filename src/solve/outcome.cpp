#include "solve/outcome.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace treadle::detail {
namespace {

std::string cause_and_advice(const Outcome& outcome, const Goal& goal,
                             Preconditioner preconditioner) {
  const bool single = goal.tolerance.epsilon > std::numeric_limits<double>::epsilon();
  const char* const or_jacobi =
      preconditioner == Preconditioner::none ? ", or the Jacobi preconditioner" : "";
  switch (outcome.reason) {
    case Reason::max_iterations:
      return fmt::format("The iteration limit was reached. Try a higher limit or a larger rtol{}.",
                         or_jacobi);
    case Reason::stagnation:
      return fmt::format("Rounding errors keep it from falling further. Try a larger rtol{}{}.",
                         single ? ", or double precision" : "", or_jacobi);
    case Reason::indefinite:
      return "The matrix is indefinite, and conjugate gradients needs a definite one. Check the "
             "signs of its entries, or use a solver for indefinite systems.";
    case Reason::singular:
      return fmt::format(
          "The matrix is singular to working precision, and b is inconsistent with it: the least "
          "residual on the way was about {:.2g}. Check the boundary conditions, or remove from b "
          "its part in the null space.",
          std::ranges::min(outcome.history));
    case Reason::overflow:
      return fmt::format("The numbers left the range of {} precision. Try rescaling A or b{}.",
                         single ? "single" : "double", or_jacobi);
    case Reason::stopped:
      return "The progress callback stopped the solve.";
    case Reason::converged:
      break;
  }
  return {};
}

}  // namespace

std::string describe(const Outcome& outcome, const Goal& goal, Preconditioner preconditioner) {
  const auto [plain, equilibrated] = outcome.residual;
  const std::string reached =
      fmt::format("after {} iteration{}, with a relative residual of {:.2g}", outcome.iterations(),
                  outcome.iterations() == 1 ? "" : "s", plain);
  if (outcome.reason == Reason::converged) return fmt::format("Converged {}.", reached);
  const std::string hidden =
      plain <= goal.tolerance.rtol
          ? fmt::format(", but {:.2g} once the huge rows are scaled down", equilibrated)
          : "";
  return fmt::format("Not solved {}{}. {}", reached, hidden,
                     cause_and_advice(outcome, goal, preconditioner));
}

}  // namespace treadle::detail
