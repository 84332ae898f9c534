#include "solve/outcome.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace treadle::detail {
namespace {

/// For a method that failed on a system that another might solve.
std::string other_ways(const Report& report, const SolverOptions& options) {
  if (options.method != Method::automatic || options.preconditioner != Preconditioner::automatic) {
    return "Try another method or preconditioner, or leave both to the automatic choice.";
  }
  const bool cramped =
      std::ranges::count(report.choices, Reason::out_of_memory, &Choice::reason) > 0;
  return fmt::format("Try {}a larger rtol, or name lu or another method to let it run to the end.",
                     cramped ? "more memory for the steps that were skipped, " : "");
}

/// Boundary rows of 1 beside a stiffness of 1e11 leave b far smaller than the forces in A x.
std::string on_light_boundary(const Report& report, const Circumstances& at) {
  constexpr double kRemarkableLoad = 100;
  if (at.load < kRemarkableLoad) return "";
  return fmt::format(
      "The boundary rows are much smaller than the others, and so is b: relative to the load that "
      "the boundary puts on the rest, the residual is {:.1g}. Scaling those rows and their part of "
      "b up to the size of the others would cure that. ",
      report.residual / at.load);
}

std::string cause_and_advice(const Report& report, const Circumstances& at) {
  const bool single = at.tolerance.epsilon > std::numeric_limits<double>::epsilon();
  switch (report.reason) {
    case Reason::max_iterations:
      return fmt::format("The iteration limit was reached. Try a higher limit or a larger rtol{}.",
                         at.options.preconditioner == Preconditioner::automatic
                             ? ""
                             : ", or another preconditioner");
    case Reason::stagnation:
      return fmt::format("Rounding errors keep it from falling further{}. {}Try a larger rtol{}.",
                         report.backward_error
                             ? fmt::format(": the backward error is {:.1g}", *report.backward_error)
                             : "",
                         on_light_boundary(report, at), single ? ", or double precision" : "");
    case Reason::indefinite:
      return "The matrix is indefinite, and conjugate gradients needs a definite one. Try minres, "
             "or leave the method to the automatic choice.";
    case Reason::singular:
      return fmt::format(
          "The matrix is singular to working precision, and b is inconsistent with it{}. Check the "
          "boundary conditions, remove from b its part in the null space, or take the "
          "least-squares solution that lsmr finds.",
          at.least_residual ? fmt::format(": b does not sum to zero, so no x has a residual below "
                                          "{:.4g}",
                                          *at.least_residual)
                            : "");
    case Reason::overflow:
      return fmt::format("The numbers left the range of {} precision. Try rescaling A or b.",
                         single ? "single" : "double");
    case Reason::stopped:
      return "The progress callback stopped the solve.";
    case Reason::breakdown:
      return fmt::format("There was a breakdown of {} with preconditioner {}. {}",
                         name(report.method), name(report.preconditioner),
                         other_ways(report, at.options));
    case Reason::too_slow:
      return "Convergence is too slow to wait for. " + other_ways(report, at.options);
    case Reason::out_of_memory:
      return "There is too little memory. Try allowing more, or a method that needs less.";
    case Reason::converged:
      break;
  }
  return {};
}

}  // namespace

std::string describe(const Report& report, const Circumstances& circumstances) {
  std::string reached =
      fmt::format("after {} iteration{}, with a relative residual of {:.2g}", report.iterations,
                  report.iterations == 1 ? "" : "s", report.residual);
  if (report.normal_residual) {
    reached += fmt::format(", and of {:.2g} in the normal equations, by which it is judged",
                           *report.normal_residual);
  }
  if (report.converged) return fmt::format("Converged {}.", reached);
  const double rtol = circumstances.tolerance.rtol;
  const bool looks_solved = report.normal_residual.value_or(report.residual) <= rtol;
  if (looks_solved && circumstances.equilibrated_residual <= Tolerance::kEquilibratedSlack * rtol) {
    reached += ", but b - A x is neither small in every row nor orthogonal to the columns";
  } else if (looks_solved) {
    reached += fmt::format(", but {:.2g} once the huge {} are scaled down",
                           circumstances.equilibrated_residual,
                           report.normal_residual ? "columns" : "rows");
  }
  return fmt::format("Not solved {}. {}", reached, cause_and_advice(report, circumstances));
}

}  // namespace treadle::detail
