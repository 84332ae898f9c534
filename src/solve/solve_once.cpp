#include "solve/solve_once.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include <treadle/core/error.hpp>

#include "solve/checks.hpp"
#include "solve/diagnostics.hpp"
#include "solve/iteration.hpp"
#include "solve/refinement/refinement.hpp"
#include "solve/run_attempts.hpp"
#include "solve/tuning.hpp"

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
Report report_of(const SetupCache<T>& cache, const Driver<T>& driver, std::vector<Choice> choices,
                 const Norms& residual) {
  const Choice& last = last_run(choices);
  // An indefinite matrix is no cause of failure if only memory kept MINRES from it.
  const bool cramped = last.reason == Reason::indefinite &&
                       cache.settings().options.method == Method::automatic &&
                       choices.back().reason == Reason::out_of_memory;
  std::optional<Inertia> inertia = driver.inertia;
  if (inertia) {
    inertia->positive -= cache.system().properties().rows_made_positive;
    inertia->negative += cache.system().properties().rows_made_positive;
  }
  return {.converged = last.reason == Reason::converged,
          .reason = cramped ? Reason::out_of_memory : last.reason,
          .iterations = driver.iterations(),
          .residual = residual.plain,
          .normal_residual = cache.system().properties().is_square()
                                 ? std::nullopt
                                 : std::optional(residual.gradient),
          .history = driver.history(),
          .method = last.method,
          .preconditioner = last.preconditioner,
          .choices = std::move(choices),
          .inertia = inertia};
}

/// Until the residual meets the tolerance.
template <Scalar T>
Report iterate(SetupCache<T>& cache, const T* b, const Norms& b_norms, T* x,
               const StoppingCriterion& criterion, const SolveOptions& options,
               Diagnostics& diagnostics) {
  Iteration<T> iteration(cache.system(), b, b_norms, x, criterion, options);
  std::vector<Choice> choices = run_attempts(cache, iteration);
  Choice& last = last_run(choices);
  if (iteration.has_converged()) last.reason = Reason::converged;
  diagnostics.equilibrated_residual = iteration.residual().equilibrated;
  if (last.reason == Reason::stagnation) diagnostics.load = iteration.load();
  Report report = report_of(cache, iteration, std::move(choices), iteration.residual());
  report.backward_error = iteration.backward_error();
  return report;
}

/// Such as that of an unused node, which an iteration passes over. The statistics alone cannot
/// tell, since they count an imaginary diagonal entry as zero.
template <Scalar T>
bool has_zero_row(const System<T>& system) {
  if (system.properties().statistics.lone.zero == 0) return false;
  const DistCsr<T> given = system.given();
  const Rows<T>& a = given.local;
  const auto is_zero = [&](std::int64_t i) {
    return std::count(a.values + a.offsets[i], a.values + a.offsets[i + 1], T{}) == a.length(i);
  };
  return system.comm().any(std::ranges::any_of(std::views::iota(std::int64_t{0}, a.rows), is_zero));
}

/// Until x is accurate.
template <Scalar T>
Report solve_accurately(SetupCache<T>& cache, const T* b, const Norms& b_norms, T* x,
                        const StoppingCriterion& criterion, const SolveOptions& options) {
  const System<T>& system = cache.system();
  Refinement<T> refinement(system, b, b_norms, x, criterion, options);
  std::vector<Choice> choices = run_attempts(cache, refinement);
  Choice& last = last_run(choices);
  const auto r = system.range().vector();
  system.residual(b, x, r.get());
  const Norms residual = system.norms_of(r.get()).over(b_norms);
  const Verdict verdict = refinement.finish(choices, last, residual);
  last.reason = verdict.reason;
  last.residual = residual.plain;
  Report report = report_of(cache, refinement, std::move(choices), residual);
  report.error_estimate = verdict.error_estimate;
  report.rank_deficient = verdict.is_not_unique || has_zero_row(system);
  if (report.reason == Reason::stagnation) report.backward_error = refinement.backward_error();
  return report;
}

/// The share of b in the null space of a Neumann problem, if that is beyond the tolerance.
template <Scalar T>
std::optional<double> unavoidable_residual(const System<T>& system, const T* b,
                                           const Norms& b_norms, const Tolerance& tolerance) {
  if (!system.properties().is_neumann()) return std::nullopt;
  const double norm = std::abs(system.mean_of(b)) * std::sqrt(system.properties().rows);
  const double share = ratio(norm, b_norms.plain);
  const bool tolerable =
      norm <= tolerance.atol || share <= std::max(tolerance.rtol, tolerance.epsilon);
  return tolerable ? std::nullopt : std::optional(share);
}

/// Solves with the null space projected out of b, which gives the least residual that there is.
template <Scalar T>
Report solve_projected(SetupCache<T>& cache, const T* b, const Norms& b_norms, T* x,
                       const SolveOptions& options, Diagnostics& diagnostics) {
  const System<T>& system = cache.system();
  const auto held = system.range().vector();
  T* const rest = held.get();
  system.copy(b, rest);
  system.project_residual(rest);
  const Norms rest_norms = system.norms_of(rest);
  StoppingCriterion criterion = diagnostics.criterion;
  criterion.tolerance.atol =
      std::max(criterion.tolerance.atol, tuning::kMeanRoundings * kEpsilon<T> * b_norms.plain);
  Report report = iterate(cache, rest, rest_norms, x, criterion, options, diagnostics);

  const auto of_b = [&](double of_rest) {
    return std::hypot(of_rest * rest_norms.plain / b_norms.plain,
                      diagnostics.least_residual.value_or(0));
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
Report solve_once(SetupCache<T>& cache, std::span<const T> b, std::span<T> x,
                  const SolveOptions& options) {
  const System<T>& system = cache.system();
  const Settings<T>& settings = cache.settings();
  const StoppingCriterion criterion = settings.criterion_for(options);
  check_vectors<T>(b, x, system.row_map().owned(), system.column_map().owned(), system.comm());
  Buffer<T> held;
  if (options.x_is_guess) {
    check_finite<T>("the starting guess", {system.domain().to_host(x.data(), held), x.size()},
                    system.column_map());
  }
  const Norms b_norms = system.norms_of(b.data());
  if (!std::isfinite(b_norms.plain)) {
    check_finite<T>("b", {system.range().to_host(b.data(), held), b.size()}, system.row_map());
    system.comm().check();
    throw Error("the norm of b is beyond the range of double precision");
  }
  // A refusal that is left from an update must come before x is written.
  if (settings.options.method == Method::cholesky) cache.at(0);
  Diagnostics diagnostics{system.properties(), settings.options, criterion, 0,
                          unavoidable_residual(system, b.data(), b_norms, criterion.tolerance)};
  Report report;
  if (diagnostics.least_residual) {
    report = solve_projected(cache, b.data(), b_norms, x.data(), options, diagnostics);
  } else if (criterion.refines) {
    report = solve_accurately(cache, b.data(), b_norms, x.data(), criterion, options);
  } else {
    report = iterate(cache, b.data(), b_norms, x.data(), criterion, options, diagnostics);
  }
  report.findings = findings_of(report, diagnostics);
  report.message = describe(report, diagnostics);
  return report;
}

TREADLE_INSTANTIATE_FUNCTION(solve_once);

}  // namespace treadle::detail
