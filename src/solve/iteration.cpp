#include "solve/iteration.hpp"

#include <algorithm>
#include "solve/tuning.hpp"

namespace treadle::detail {

/// What a cycle's monitor knows and finds.
template <Scalar T>
struct Iteration<T>::Watch {
  Method method;
  RowScaling scaling;
  Cycle<T> cycle;
  double aim;
  ConvergenceRate rate;
  bool checks_both_norms = false;
  std::optional<Reason> reason = std::nullopt;
};

template <Scalar T>
Iteration<T>::Iteration(const System<T>& system, const T* b, const Norms& b_norms, T* x,
                        const StoppingCriterion& criterion, const SolveOptions& options)
    : Driver<T>(system, criterion, options), b_(b), b_norms_(b_norms), x_(x) {
  // Where zero is the solution no relative tolerance could be met from elsewhere.
  const bool zero_solves =
      (system.properties().is_square() ? b_norms.plain : b_norms.gradient) == 0;
  const bool from_guess = options.x_is_guess && !zero_solves;
  if (!from_guess) system.clear(x);
  if (from_guess || system.properties().dirichlet_rows > 0) recompute_residual();
  best_ = from_guess ? Norms{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL} : now_;
  this->history_.push_back(residual().plain);
}

template <Scalar T>
Reason Iteration<T>::run(const Setup<T>& setup, const Allowance& allowed) {
  std::optional<Reason> reason;
  for (int stalls = 0; !criterion_.tolerance.is_reached(now_, b_norms_);) {
    if (!reason && !this->has_iterations_left()) reason = Reason::max_iterations;
    if (reason) {
      // The error of CG falls with every iteration, even where its residual does not.
      const bool cut_short = reason == Reason::max_iterations || reason == Reason::stopped;
      if (!cut_short || !is_cg(setup.method)) return_to_best();
      if (reason == Reason::stagnation) accept_least_squares(setup.method);
      return cut_short ? *reason : diagnosis(*reason);
    }
    reason = run_cycle(setup, allowed, stalls);
  }
  return Reason::converged;
}

template <Scalar T>
std::optional<Reason> Iteration<T>::run_cycle(const Setup<T>& setup, const Allowance& allowed,
                                              int& stalls) {
  const bool weighted =
      takes_weights(setup.method) && criterion_.tolerance.hides_rows(now_, b_norms_);
  const RowScaling scaling = weighted ? RowScaling::weighted : RowScaling::plain;
  const bool first = iterations() == 0 && excess(now_) > 1;
  const T* const from = x_is_zero_ ? b_ : r_.get();
  Watch watch{
      setup.method, scaling, scaled_cycle(system_, setup.method, scaling, from, now_, r_.get(), x_),
      first ? 1 : tuning::kRestartAim * std::min(1.0, excess(now_)), ConvergenceRate(allowed)};
  Status status = Status::halted;
  const bool fitted = system_.comm().within_memory([&] {
    keep_if_best();
    status = system_.iterate(setup, scaling, watch.cycle, std::nullopt, [&](const Estimate& now) {
      return goes_on(watch, now.residual, now.gradient);
    });
  });
  if (!fitted) {
    watch.reason = Reason::out_of_memory;
    system_.range().trim();
  }
  recompute_residual();

  if (watch.reason == Reason::stopped) return watch.reason;
  if (!std::isfinite(now_.plain)) return Reason::overflow;
  if (const auto reason = reason_for(status)) return reason;
  if (watch.reason) return watch.reason;
  if (!first && !(tuning::kWorthwhileGain * excess(now_) < excess(best_))) ++stalls;
  if (first && iterations() == 0) ++stalls;
  if (stalls < tuning::kMostStalls) return std::nullopt;
  if (status == Status::breakdown) return Reason::breakdown;
  return setup.rank().is_singular ? Reason::singular : Reason::stagnation;
}

/// Records an iteration that left the recurrence's residual at `norm`, in the cycle's units.
template <Scalar T>
bool Iteration<T>::goes_on(Watch& watch, double norm, double gradient) {
  norm *= watch.cycle.unit;
  Norms estimate{.plain = norm};
  if (watch.scaling == RowScaling::weighted) {
    estimate = {now_.plain * (norm / now_.equilibrated), norm};
  } else if (criterion_.tolerance.least_squares) {
    estimate = {norm, gradient * now_.equilibrated, gradient * now_.gradient,
                now_.by_rows * (norm / now_.plain)};
  }
  if (!this->record(ratio(estimate.plain, b_norms_.plain))) watch.reason = Reason::stopped;
  if (watch.reason || !this->has_iterations_left()) return false;

  // The equilibrated norm costs a pass, so it is taken only once the plain one would do.
  if (is_lanczos(watch.method)) {
    if (!watch.checks_both_norms && excess(estimate) <= watch.aim) {
      watch.checks_both_norms = true;
      watch.rate.restart();
    }
    if (watch.checks_both_norms) {
      estimate.equilibrated = system_.norms_of(r_.get()).equilibrated * watch.cycle.unit;
    }
  }
  if (excess(estimate) <= watch.aim) return false;
  if (watch.rate.is_too_slow(excess(estimate) / watch.aim)) watch.reason = Reason::too_slow;
  return !watch.reason;
}

/// Rounding may keep r from being orthogonal to the columns. The normal equations then decide,
/// unless an iteration has made r small in the huge rows alone.
template <Scalar T>
void Iteration<T>::accept_least_squares(Method method) {
  normal_equations_suffice_ = method == Method::lu || residual().plain > criterion_.tolerance.rtol;
}

template <Scalar T>
bool Iteration<T>::has_converged() const {
  return normal_equations_suffice_ ? criterion_.tolerance.is_met(now_, b_norms_)
                                   : criterion_.tolerance.is_reached(now_, b_norms_);
}

template <Scalar T>
double Iteration<T>::load() const {
  if (system_.properties().dirichlet_rows == 0) return 1;
  const auto x = system_.domain().vector();
  const auto r = system_.range().vector();
  system_.clear(x.get());
  system_.impose_dirichlet(b_, x.get());
  system_.residual(b_, x.get(), r.get());
  return std::max(1.0, ratio(system_.norms_of(r.get()).plain, b_norms_.plain));
}

/// By the backward error: a failure at the level of rounding is stagnation or a singular matrix,
/// and a stall above that level is a breakdown.
template <Scalar T>
Reason Iteration<T>::diagnosis(Reason symptom) {
  const Properties& properties = system_.properties();
  if (!properties.has_entries || !properties.is_square() || symptom == Reason::out_of_memory)
    return symptom;
  const bool hardly_begun = !(residual().plain < tuning::kNothingSolved * load());
  const bool at_rest = symptom == Reason::stagnation || symptom == Reason::singular;
  if (hardly_begun && !at_rest) return symptom;
  const double error = x_is_zero_ ? 1 : system_.backward_error(b_, x_, r_.get());
  if (!(error <= tuning::kRoundingBackwardError * criterion_.tolerance.epsilon)) {
    return symptom == Reason::stagnation ? Reason::breakdown : symptom;
  }
  // Rounding leaves the residual uncertain by epsilon (|A| |x| + |b|). If x beats zero only within
  // that, zero is the safer answer.
  const double noise = residual().plain * criterion_.tolerance.epsilon / error;
  if (hardly_begun && residual().plain + noise > load()) {
    system_.clear(x_);
    recompute_residual();
    return Reason::singular;
  }
  backward_error_ = error;
  return hardly_begun ? Reason::singular : Reason::stagnation;
}

template <Scalar T>
void Iteration<T>::recompute_residual() {
  system_.impose_dirichlet(b_, x_);
  system_.residual(b_, x_, r_.get());
  now_ = system_.norms_of(r_.get());
  x_is_zero_ = false;
}

template <Scalar T>
void Iteration<T>::keep_if_best() {
  if (x_is_zero_ || !(excess(now_) < excess(best_))) return;
  if (!best_x_) best_x_ = system_.domain().vector();
  system_.copy(x_, best_x_.get());
  best_ = now_;
}

template <Scalar T>
void Iteration<T>::return_to_best() {
  if (std::isfinite(now_.plain) && excess(now_) <= excess(best_)) return;
  if (best_x_) {
    system_.copy(best_x_.get(), x_);
  } else {
    system_.clear(x_);
  }
  recompute_residual();
}

TREADLE_INSTANTIATE_CLASS(Iteration);

}  // namespace treadle::detail
