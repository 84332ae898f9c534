#include "solve/one_solve.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include <treadle/core/error.hpp>

#include "solve/checks.hpp"
#include "solve/climb.hpp"
#include "solve/iteration.hpp"
#include "solve/outcome.hpp"
#include "solve/refinement.hpp"

namespace treadle::detail {
namespace {

/// The step that a solve ended with: the last that ran, if any did.
Choice& last_run(std::vector<Choice>& steps) {
  auto latest_first = std::views::reverse(steps);
  const auto found = std::ranges::find(latest_first, false, &Choice::skipped);
  return found == latest_first.end() ? steps.back() : *found;
}

/// The part of a report that does not depend on how x was judged.
template <Scalar T>
Report report_of(const Stages<T>& stages, const Driver<T>& driver, std::vector<Choice> choices,
                 const Norms& residual) {
  const Choice& last = last_run(choices);
  // An indefinite matrix is no cause of failure if only memory kept MINRES from it.
  const bool cramped = last.reason == Reason::indefinite &&
                       stages.wishes().options.method == Method::automatic &&
                       choices.back().reason == Reason::out_of_memory;
  return {.converged = last.reason == Reason::converged,
          .reason = cramped ? Reason::out_of_memory : last.reason,
          .iterations = driver.iterations(),
          .residual = residual.plain,
          .normal_residual =
              stages.system().facts().is_square() ? std::nullopt : std::optional(residual.gradient),
          .history = driver.history(),
          .method = last.method,
          .preconditioner = last.preconditioner,
          .choices = std::move(choices)};
}

/// Until the residual meets the tolerance.
template <Scalar T>
Report iterate(Stages<T>& stages, const T* b, const Norms& b_norms, T* x, const Goal& goal,
               const SolveOptions& options, Circumstances& circumstances) {
  Iteration<T> iteration(stages.system(), b, b_norms, x, goal, options);
  std::vector<Choice> choices = climb(stages, iteration);
  Choice& last = last_run(choices);
  if (iteration.has_converged()) last.reason = Reason::converged;
  circumstances.equilibrated_residual = iteration.residual().equilibrated;
  if (last.reason == Reason::stagnation) circumstances.load = iteration.load();
  Report report = report_of(stages, iteration, std::move(choices), iteration.residual());
  report.backward_error = iteration.backward_error();
  return report;
}

/// Until x is accurate.
template <Scalar T>
Report solve_accurately(Stages<T>& stages, const T* b, const Norms& b_norms, T* x,
                        const SolveOptions& options, Circumstances& circumstances) {
  const System<T>& system = stages.system();
  Refinement<T> refinement(system, b, b_norms, x, stages.wishes().goal, options);
  std::vector<Choice> choices = climb(stages, refinement);
  Choice& last = last_run(choices);
  const auto r = system.vector_like_b();
  system.residual(b, x, r.get());
  const Norms residual = system.norms_of(r.get()).over(b_norms);
  const Verdict verdict = refinement.finish(choices, last, residual);
  last.reason = verdict.reason;
  last.residual = residual.plain;
  circumstances.is_not_unique = verdict.is_not_unique;
  Report report = report_of(stages, refinement, std::move(choices), residual);
  report.error_estimate = verdict.error_estimate;
  if (report.reason == Reason::stagnation) report.backward_error = refinement.backward_error();
  return report;
}

/// The share of b in the null space of a Neumann problem, if that is beyond the tolerance.
template <Scalar T>
std::optional<double> unavoidable_residual(const Stages<T>& stages, const T* b,
                                           const Norms& b_norms) {
  const System<T>& system = stages.system();
  if (!system.facts().is_neumann()) return std::nullopt;
  const Tolerance& tolerance = stages.wishes().goal.tolerance;
  const double norm = std::abs(system.mean_of(b)) * std::sqrt(system.facts().rows);
  const double share = ratio(norm, b_norms.plain);
  const bool tolerable =
      norm <= tolerance.atol || share <= std::max(tolerance.rtol, tolerance.epsilon);
  return tolerable ? std::nullopt : std::optional(share);
}

/// Solves for the rest of b, which gives the least residual that there is.
template <Scalar T>
Report come_closest(Stages<T>& stages, const T* b, const Norms& b_norms, T* x,
                    const SolveOptions& options, Circumstances& circumstances) {
  const System<T>& system = stages.system();
  const auto held = system.vector_like_b();
  T* const rest = held.get();
  system.copy(b, rest);
  system.make_reducible(rest);
  const Norms rest_norms = system.norms_of(rest);
  // The rest may be nothing but the rounding errors of the mean.
  constexpr double kNoise = 64;
  Goal goal = stages.wishes().goal;
  goal.tolerance.atol = std::max(goal.tolerance.atol, kNoise * kEpsilon<T> * b_norms.plain);
  Report report = iterate(stages, rest, rest_norms, x, goal, options, circumstances);

  const auto of_b = [&](double of_rest) {
    return std::hypot(of_rest * rest_norms.plain / b_norms.plain,
                      circumstances.least_residual.value_or(0));
  };
  for (double& residual : report.history) residual = of_b(residual);
  for (Choice& step : report.choices) step.residual = of_b(step.residual);
  system.residual(b, x, rest);
  report.residual = system.norms_of(rest).plain / b_norms.plain;
  report.converged = false;
  report.reason = last_run(report.choices).reason = Reason::singular;
  return report;
}

}  // namespace

template <Scalar T>
Report solve_with(Stages<T>& stages, std::span<const T> b, std::span<T> x,
                  const SolveOptions& options) {
  const System<T>& system = stages.system();
  const Wishes<T>& wishes = stages.wishes();
  const Portion& portion = system.portion();
  check_vectors<T>(b, x, system.own_rows(), system.own_cols(), portion.ranks());
  if (options.x_is_guess) system.check_is_finite("the starting guess", x, portion.first_column());
  const Norms b_norms = system.norms_of(b.data());
  if (!std::isfinite(b_norms.plain)) {
    system.check_is_finite("b", b, portion.row_place(0));
    portion.ranks().check();
    throw Error("the norm of b is beyond the range of double precision");
  }
  // A refusal that is left from an update must come before x is written.
  if (wishes.options.method == Method::cholesky) stages.at(0);
  Circumstances circumstances{wishes.options, wishes.goal, 0,
                              unavoidable_residual(stages, b.data(), b_norms)};
  Report report;
  if (circumstances.least_residual) {
    report = come_closest(stages, b.data(), b_norms, x.data(), options, circumstances);
  } else if (wishes.goal.refines) {
    report = solve_accurately(stages, b.data(), b_norms, x.data(), options, circumstances);
  } else {
    report = iterate(stages, b.data(), b_norms, x.data(), wishes.goal, options, circumstances);
  }
  report.findings = findings_of(system.facts(), circumstances);
  report.message = describe(report, circumstances);
  return report;
}

#define TREADLE_INSTANTIATE(T) \
  template Report solve_with(Stages<T>&, std::span<const T>, std::span<T>, const SolveOptions&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
