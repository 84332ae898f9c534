#include "solve/run_attempts.hpp"

#include <algorithm>

#include "core/os/clock.hpp"

namespace treadle::detail {
namespace {

/// Cholesky does not count, since it refuses a semidefinite matrix too.
bool proved_indefinite(const Choice& step) {
  return step.reason == Reason::indefinite && step.method != Method::cholesky;
}

/// Whether the steps so far leave `attempt` a chance.
bool is_worth_trying(const Attempt& attempt, const std::vector<Choice>& past) {
  if (past.empty()) return true;
  const bool indefinite = std::ranges::any_of(past, proved_indefinite);
  const bool needs_definite = traits_of(attempt.method).needs == Needs::definite;
  if (attempt.only_if_indefinite ? !indefinite : indefinite && needs_definite) return false;
  // A larger budget helps only a step that ran out of it.
  return std::ranges::none_of(past, [&](const Choice& step) {
    return step.method == attempt.method && step.preconditioner == attempt.preconditioner &&
           step.reason != Reason::too_slow;
  });
}

/// Whether no further attempt could do better than the last.
template <Scalar T>
bool is_final(const std::vector<Choice>& steps, const Driver<T>& driver) {
  const Choice& last = steps.back();
  switch (last.reason) {
    case Reason::converged:
    case Reason::max_iterations:
    case Reason::stopped:
      return true;
    case Reason::stagnation:
      return driver.stagnation_is_final(last.method);
    case Reason::singular:  // one preconditioner might be to blame, but not two
      return pivots(last.method) || std::ranges::count(steps, last.reason, &Choice::reason) > 1;
    case Reason::overflow:
      return pivots(last.method);
    default:
      return false;
  }
}

template <Scalar T>
Choice take(const Attempt& attempt, const Setup<T>& setup, const Allowance& allowed,
            SetupCache<T>& cache, Driver<T>& driver) {
  const double start = clock_seconds();
  const std::int64_t before = driver.iterations();
  const Reason reason = setup.skipped ? *setup.skipped : driver.run(setup, allowed);
  if (!setup.skipped) driver.inertia = setup.rank().inertia;
  return {.method = attempt.method,
          .preconditioner = attempt.preconditioner,
          .skipped = setup.skipped.has_value(),
          .reason = reason,
          .iterations = driver.iterations() - before,
          .residual = driver.relative_residual(),
          .why = attempt.why,
          .detail = setup.detail,
          .seconds = cache.system().comm().max(SetupCache<T>::claim_seconds(setup) +
                                               clock_seconds() - start)};
}

}  // namespace

template <Scalar T>
std::vector<Choice> run_attempts(SetupCache<T>& cache, Driver<T>& driver) {
  std::vector<Choice> steps;
  bool failed = false;
  for (std::size_t index = cache.first(); index < cache.attempts().size(); ++index) {
    const Attempt& attempt = cache.attempts()[index];
    if (!is_worth_trying(attempt, steps)) continue;
    double digits = driver.digits_left();
    auto setup = cache.at(index);
    if (setup->inherited) {
      const double allowed = cache.inherited_iterations(digits);
      steps.push_back(take(attempt, *setup, {allowed}, cache, driver));
      steps.back().why = "Its set-up was kept from before the update.";
      if (!is_final(steps, driver) || static_cast<double>(steps.back().iterations) > allowed) {
        cache.forget(index);
      }
      if (!is_final(steps, driver)) {
        setup.reset();
        setup = cache.at(index);
        digits = driver.digits_left();
      }
    }
    if (!setup->inherited)
      steps.push_back(take(attempt, *setup, cache.allowance_of(attempt), cache, driver));

    const Choice& step = steps.back();
    if (step.reason == Reason::converged && step.iterations > 0) {
      cache.record_success(index, failed, static_cast<double>(step.iterations) / digits);
    }
    if (is_final(steps, driver)) break;
    failed = failed || !step.skipped;
  }
  return steps;
}

TREADLE_INSTANTIATE_FUNCTION(run_attempts);

}  // namespace treadle::detail
