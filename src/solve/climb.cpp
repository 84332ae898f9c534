#include "solve/climb.hpp"

#include <algorithm>

namespace treadle::detail {
namespace {

/// Cholesky is not asked, since it refuses a semidefinite matrix too.
bool proved_indefinite(const Choice& step) {
  return step.reason == Reason::indefinite && step.method != Method::cholesky;
}

/// Whether the steps so far leave `rung` a chance.
bool is_worth_trying(const Rung& rung, const std::vector<Choice>& past) {
  if (past.empty()) return true;
  const bool indefinite = std::ranges::any_of(past, proved_indefinite);
  const bool needs_definite = is_cg(rung.method) || rung.method == Method::cholesky;
  if (rung.only_if_indefinite ? !indefinite : indefinite && needs_definite) return false;
  // More patience helps only a step that lacked it.
  return std::ranges::none_of(past, [&](const Choice& step) {
    return step.method == rung.method && step.preconditioner == rung.preconditioner &&
           step.reason != Reason::too_slow;
  });
}

/// Whether the last step leaves no other anything to do.
template <Scalar T>
bool is_final(const std::vector<Choice>& steps, const Driver<T>& driver) {
  const Choice& last = steps.back();
  switch (last.reason) {
    case Reason::converged:
    case Reason::max_iterations:
    case Reason::stopped:
      return true;
    case Reason::stagnation:
      return driver.is_last_word(last.method);
    case Reason::singular:  // one preconditioner might be to blame, but not two
      return last.method == Method::lu ||
             std::ranges::count(steps, last.reason, &Choice::reason) > 1;
    case Reason::overflow:
      return last.method == Method::lu;
    default:
      return false;
  }
}

template <Scalar T>
Choice take(const Rung& rung, const Stage<T>& stage, double patience, Driver<T>& driver) {
  const std::int64_t before = driver.iterations();
  const Reason reason = stage.skipped ? *stage.skipped : driver.run(stage, patience);
  return {.method = rung.method,
          .preconditioner = rung.preconditioner,
          .skipped = stage.skipped.has_value(),
          .reason = reason,
          .iterations = driver.iterations() - before,
          .residual = driver.relative_residual(),
          .why = rung.why,
          .detail = stage.detail};
}

}  // namespace

template <Scalar T>
std::vector<Choice> climb(Stages<T>& stages, Driver<T>& driver) {
  std::vector<Choice> steps;
  bool failed = false;
  for (std::size_t index = stages.first(); index < stages.ladder().size(); ++index) {
    const Rung& rung = stages.ladder()[index];
    if (!is_worth_trying(rung, steps)) continue;
    const double patience = is_direct(rung.method) ? kEndless : rung.patience;
    double digits = driver.digits_left();
    auto stage = stages.at(index);
    if (stage->inherited) {
      const double allowed = stages.inherited_patience(digits);
      steps.push_back(take(rung, *stage, allowed, driver));
      steps.back().why = "Its set-up was kept from before the update.";
      if (!is_final(steps, driver) || static_cast<double>(steps.back().iterations) > allowed) {
        stages.forget(index);
      }
      if (!is_final(steps, driver)) {
        stage.reset();
        stage = stages.at(index);
        digits = driver.digits_left();
      }
    }
    if (!stage->inherited) steps.push_back(take(rung, *stage, patience, driver));

    const Choice& step = steps.back();
    if (step.reason == Reason::converged && step.iterations > 0) {
      stages.record_success(index, failed, static_cast<double>(step.iterations) / digits);
    }
    if (is_final(steps, driver)) break;
    failed = failed || !step.skipped;
  }
  return steps;
}

#define TREADLE_INSTANTIATE(T) template std::vector<Choice> climb(Stages<T>&, Driver<T>&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
