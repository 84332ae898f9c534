#include "solve/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "solve/checks.hpp"
#include "solve/tuning.hpp"

namespace treadle::detail {
namespace {

/// How to ask for less.
const char* looser_test(const Diagnostics& at) {
  return at.criterion.refines ? "an rtol, if a small residual will do" : "a larger rtol";
}

/// For a method that failed on a system that another might solve.
std::string other_ways(const Report& report, const Diagnostics& at) {
  const SolverOptions& options = at.options;
  if (at.matrix.on_device) {
    return "Try another method or preconditioner. Factors, which are stronger, run only on the "
           "processor.";
  }
  if (options.method != Method::automatic || options.preconditioner != Preconditioner::automatic) {
    return "Try another method or preconditioner, or leave both to the automatic choice.";
  }
  const bool cramped =
      std::ranges::count(report.choices, Reason::out_of_memory, &Choice::reason) > 0;
  return fmt::format("Try {}{}, or name lu or another method to let it run to the end.",
                     cramped ? "more memory for the steps that were skipped, " : "",
                     looser_test(at));
}

/// Dirichlet rows of 1 beside a stiffness of 1e11 leave b far smaller than the forces in A x.
std::string on_small_dirichlet_rows(const Report& report, const Diagnostics& at) {
  if (at.load < tuning::kRemarkableLoad) return "";
  return fmt::format(
      "The boundary rows are much smaller than the others, and so is b: relative to the load that "
      "the boundary puts on the rest, the residual is {:.1g}. Scaling those rows and their part of "
      "b up to the size of the others would cure that. ",
      report.residual / at.load);
}

std::string cause_and_advice(const Report& report, const Diagnostics& at) {
  const bool single = at.criterion.tolerance.epsilon > std::numeric_limits<double>::epsilon();
  switch (report.reason) {
    case Reason::max_iterations:
      return fmt::format(
          "The iteration limit was reached. Try a higher limit or {}{}.", looser_test(at),
          at.options.preconditioner == Preconditioner::automatic ? ""
                                                                 : ", or another preconditioner");
    case Reason::stagnation:
      if (at.criterion.refines) {
        return fmt::format(
            "The matrix is so ill-conditioned that rounding leaves x no correct digit. Try {}a "
            "better conditioned form of the problem, or {}.",
            single ? "double precision, " : "", looser_test(at));
      }
      return fmt::format("Rounding errors keep it from falling further{}. {}Try a larger rtol{}.",
                         report.backward_error
                             ? fmt::format(": the backward error is {:.1g}", *report.backward_error)
                             : "",
                         on_small_dirichlet_rows(report, at),
                         single ? ", or double precision" : "");
    case Reason::indefinite:
      return "The matrix is indefinite, and conjugate gradients needs a definite one. Try minres, "
             "or leave the method to the automatic choice.";
    case Reason::singular:
      if (report.method == Method::qr) {
        return "The rank is not full, to working precision, and QR needs that. Try lsmr, or leave "
               "the method to the automatic choice.";
      }
      return fmt::format(
          "The matrix is singular to working precision, and b is inconsistent with it{}. Check the "
          "boundary conditions, remove from b its part in the null space, or take the "
          "least-squares solution that lsmr finds{}.",
          at.least_residual ? fmt::format(": b does not sum to zero, so no x has a residual below "
                                          "{:.4g}",
                                          *at.least_residual)
                            : "",
          at.matrix.on_device ? " on the processor" : "");
    case Reason::overflow:
      return fmt::format("The numbers left the range of {} precision. Try rescaling A or b.",
                         single ? "single" : "double");
    case Reason::stopped:
      return "The callback stopped the solve.";
    case Reason::breakdown:
      return fmt::format("There was a breakdown of {} with preconditioner {}. {}",
                         name(report.method), name(report.preconditioner), other_ways(report, at));
    case Reason::too_slow:
      return "Convergence is too slow to wait for. " + other_ways(report, at);
    case Reason::out_of_memory:
      return "There is too little memory. Try allowing more, or a method that needs less.";
    case Reason::converged:
      break;
  }
  return {};
}

}  // namespace

std::vector<std::string> findings_of(const Report& report, const Diagnostics& diagnostics) {
  const Properties& a = diagnostics.matrix;
  std::vector<std::string> findings = a.in_words(diagnostics.criterion.refines);
  if (report.rank_deficient) {
    findings.emplace_back(
        a.is_wide() ? "The rows are not independent, to working precision."
                    : "The columns are not independent, to working precision, so x is not unique.");
  }
  if (!a.has_entries && names_no_tolerance(diagnostics.options)) {
    findings.push_back(fmt::format(
        "An operator gives no entries to check x with, so the test is a relative residual of {:g}, "
        "and x may be far less accurate than that.",
        diagnostics.criterion.tolerance.rtol));
  }
  return findings;
}

std::string describe(const Report& report, const Diagnostics& diagnostics) {
  std::string reached =
      fmt::format("after {} iteration{}, with a relative residual of {:.2g}", report.iterations,
                  report.iterations == 1 ? "" : "s", report.residual);
  const bool refined = diagnostics.criterion.refines;
  if (report.normal_residual && !refined) {
    reached += fmt::format(", and of {:.2g} in the normal equations, by which it is judged",
                           *report.normal_residual);
  }
  if (report.converged && report.error_estimate) {
    reached += fmt::format(" and an estimated error of {:.0e}", *report.error_estimate);
  }
  if (report.converged) return fmt::format("Converged {}.", reached);
  const double rtol = diagnostics.criterion.tolerance.rtol;
  const bool looks_solved = !refined && report.normal_residual.value_or(report.residual) <= rtol;
  if (looks_solved && diagnostics.equilibrated_residual <= Tolerance::kEquilibratedSlack * rtol) {
    reached += ", but b - A x is neither small in every row nor orthogonal to the columns";
  } else if (looks_solved) {
    reached +=
        fmt::format(", but {:.2g} once the huge {} are scaled down",
                    diagnostics.equilibrated_residual, report.normal_residual ? "columns" : "rows");
  }
  return fmt::format("Not solved {}. {}", reached, cause_and_advice(report, diagnostics));
}

}  // namespace treadle::detail
