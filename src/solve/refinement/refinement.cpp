#include "solve/refinement/refinement.hpp"

#include <algorithm>

#include "solve/refinement/correction.hpp"
#include "solve/tuning.hpp"

namespace treadle::detail {
namespace {

/// Lowers `least` to `value`, if that at least halves it.
bool halves(double value, double& least) {
  if (!(2 * value < least)) return false;
  least = value;
  return true;
}

template <Scalar T>
PreciseIterate<T> first_iterate(const System<T>& system, const T* b, const T* guess) {
  Buffer<T> held;
  return {system.precise(), b, guess ? system.domain().to_host(guess, held) : nullptr,
          !system.properties().is_square()};
}

}  // namespace

template <Scalar T>
Refinement<T>::Refinement(const System<T>& system, const T* b, const Norms& b_norms, T* x,
                          const StoppingCriterion& criterion, const SolveOptions& options)
    : Driver<T>(system, criterion, options),
      b_norm_(b_norms.plain),
      x_(x),
      iterate_(first_iterate(system, system.range().to_host(b, fetched_b_),
                             options.x_is_guess ? x : nullptr)) {
  this->history_.push_back(options.x_is_guess ? relative_residual() : ratio(b_norm_, b_norm_));
  keep();
}

template <Scalar T>
Reason Refinement<T>::run(const Setup<T>& setup, const Allowance& allowed) {
  if (is_direct(setup.method)) has_null_space_ = setup.rank().rank == Rank::deficient;
  // No correction could take out what an earlier method has left in the null space.
  if (system_.properties().is_wide() && this->iterations() > 0) start_anew();
  change_ = HUGE_VAL;
  is_fast_ = false;
  double least_error = backward_error();
  double least_change = HUGE_VAL;
  double least_misfit = HUGE_VAL;
  for (int idle = 0; !is_accurate(setup);) {
    std::optional<Reason> reason;
    if (is_stopped_) {
      reason = Reason::stopped;
    } else if (idle == tuning::kMostIdleRounds) {
      reason = after_stall(setup);
    } else if (!this->has_iterations_left()) {
      reason = Reason::max_iterations;
    } else {
      reason = refine(setup, allowed, idle > 0 ? tuning::kDeepest<T> : next_depth());
    }
    if (reason == Reason::converged) break;
    if (reason) {
      // The error of CG falls with every iteration, even where its residual does not.
      const bool cut_short = reason == Reason::max_iterations || reason == Reason::stopped;
      if (cut_short && is_cg(setup.method)) keep();
      return_to_best();
      return *reason;
    }
    const std::array gains{halves(backward_error(), least_error), halves(change_, least_change),
                           halves(iterate_.measures().misfit, least_misfit)};
    idle = std::ranges::count(gains, true) > 0 ? 0 : idle + 1;
  }
  if (!is_at_best_) keep();
  return leaves_row_space(setup) ? Reason::breakdown : Reason::converged;
}

/// One round. Returns why it failed, if it did.
template <Scalar T>
std::optional<Reason> Refinement<T>::refine(const Setup<T>& setup, const Allowance& allowed,
                                            double depth) {
  const double before = backward_error();
  const std::int64_t begun = this->iterations();
  const double residual = begun == 0 ? this->history_.front() : relative_residual();
  // Later rounds need their part of the allowance.
  const Allowance own{allowed.iterations * std::min(1.0, -std::log(depth) / digits_left()),
                      allowed.trial};
  const CorrectionLimits limits{depth, own, change_ == HUGE_VAL, [&](double share) {
                                  is_stopped_ = !this->record(residual * share);
                                  return !is_stopped_ && this->has_iterations_left();
                                }};
  WorkVector<T> correction;
  std::optional<Reason> reason;
  if (!system_.comm().within_memory([&] {
        correction = system_.domain().vector();
        reason = solve_for_correction(system_, setup, iterate_, limits, correction.get());
      })) {
    correction.reset();
    system_.range().trim();
    return Reason::out_of_memory;
  }
  if (reason == Reason::stopped && !is_stopped_) reason = Reason::max_iterations;
  Buffer<T> held;
  const double change = iterate_.add(system_.domain().to_host(correction.get(), held));
  is_at_best_ = false;
  if (std::isinf(backward_error())) return reason == Reason::stopped ? reason : Reason::overflow;
  const Measures& now = iterate_.measures();
  const bool is_best = now.misfit <= 2 * best_misfit_;
  if (is_best) keep();
  if (is_best || !reason) magnification_ = std::max(magnification_, now.cancellation);
  if (reason == Reason::breakdown) {  // another start may get past it
    change_ = HUGE_VAL;
    return std::nullopt;
  }
  if (reason) return reason;
  contraction_ = ratio(change, change_);
  change_ = change;
  magnification_ = std::max(magnification_, std::min(change, 1.0) / before);
  is_fast_ = !is_direct(setup.method) &&
             this->iterations() - begun <= tuning::kFastIterations * -std::log(depth);
  // Only factors can tell a matrix that rounding has made regular from one that is so.
  const bool is_lost =
      !is_direct(setup.method) && change * kEpsilon<T> > tuning::kLostInRounding<T> * before;
  return is_lost ? std::optional(Reason::stagnation) : std::nullopt;
}

template <Scalar T>
double Refinement<T>::predicted_error() const {
  return backward_error() == 0 ? 0
                               : tuning::kMagnificationSafety * magnification_ * backward_error();
}

/// The backward error that would do.
template <Scalar T>
double Refinement<T>::aim() const {
  // A small x(j) may then have decayed, or be in other units. Only going as deep as can be tells.
  if (may_hide_rows()) return 0;
  const double allowed = kDefaultError<T> / (tuning::kMagnificationSafety * magnification_);
  if (!kIsSingle<T> && is_fast_ && system_.precise().is_plain_diffusion) {
    return std::min(tuning::kDiffusionError, allowed / 2);
  }
  return std::min(tuning::kStableError<T>, allowed / tuning::kErrorMargin);
}

template <Scalar T>
double Refinement<T>::next_depth() const {
  const bool is_rough = backward_error() > tuning::kSmallChange<T>;
  return std::clamp(tuning::kAimLow * aim() / backward_error(),
                    is_rough ? kDefaultRtol<T> : tuning::kDeepest<T>, tuning::kShallowest);
}

template <Scalar T>
double Refinement<T>::digits_left() const {
  return std::log(std::clamp(backward_error(), 2 * tuning::kStableError<T>, 1.0) /
                  tuning::kStableError<T>);
}

template <Scalar T>
bool Refinement<T>::is_accurate(const Setup<T>& setup) {
  // Rounding makes a singular matrix regular, and then gives any b a solution.
  if (setup.rank().rank != Rank::full && system_.properties().is_square() && !is_consistent())
    return false;
  if (backward_error() == 0) return true;
  if (change_ <= tuning::kSmallChange<T> && backward_error() <= aim()) return true;
  // Factors solve for the whole residual, so a tiny correction shows a tiny error.
  const bool is_proved =
      is_direct(setup.method) && !setup.rank().is_singular && !setup.rank().is_damped &&
      change_ <= kDefaultError<T> / (tuning::kErrorMargin * tuning::kMagnificationSafety) &&
      backward_error() <= kDefaultError<T>;
  if (is_proved) settled_error_ = change_;
  return is_proved;
}

template <Scalar T>
bool Refinement<T>::is_consistent() const {
  const Measures& at = iterate_.measures();
  if (system_.properties().is_square())
    return std::max(at.misfit, at.residual_error) <= kDefaultRtol<T>;
  return (system_.properties().is_tall() ? at.backward_error : at.residual_error) <=
         tuning::kNearlyStable * tuning::kStableError<T>;
}

/// Whether a wide system's x may not be the one of least norm. Refinement cannot see that.
template <Scalar T>
bool Refinement<T>::leaves_row_space(const Setup<T>& setup) const {
  const Properties& properties = system_.properties();
  if (!properties.is_wide()) return false;
  if (setup.rank().is_damped) return !is_consistent();
  return setup.method == Method::lsmr && properties.has_heavy_rows() &&
         tuning::kErrorMargin * drift_of_lsmr() > kDefaultError<T>;
}

/// How far the rounding of products with A' takes x from the row space.
template <Scalar T>
double Refinement<T>::drift_of_lsmr() const {
  return tuning::kMagnificationSafety * magnification_ * system_.properties().row_ratio *
         kEpsilon<T>;
}

/// A backward stable x is as good as conditioning allows, and is accepted if it has a digit.
template <Scalar T>
Reason Refinement<T>::after_stall(const Setup<T>& setup) {
  if (has_null_space_ && system_.properties().is_square()) return Reason::singular;
  if (setup.rank().rank == Rank::blurred && !is_consistent()) return Reason::stagnation;
  if (leaves_row_space(setup)) return Reason::breakdown;
  const bool is_stable = backward_error() <= tuning::kNearlyStable * tuning::kStableError<T>;
  if (std::isinf(change_) || !(is_stable || setup.rank().is_singular || setup.rank().is_damped)) {
    return Reason::breakdown;
  }
  const double error = std::max(change_ / (1 - std::min(contraction_, tuning::kSlowestContraction)),
                                is_direct(setup.method) ? 0 : predicted_error());
  const bool has_digit = error < tuning::kNoDigit && !setup.rank().is_damped &&
                         backward_error() <= tuning::kStableError<T>;
  if (!has_digit) return Reason::stagnation;
  settled_error_ = error;
  return Reason::converged;
}

template <Scalar T>
void Refinement<T>::start_anew() {
  system_.clear(x_);
  is_at_best_ = false;
  return_to_best();
  best_misfit_ = iterate_.measures().misfit;
}

template <Scalar T>
void Refinement<T>::keep() {
  system_.domain().from_host(x_, [&](T* values) { iterate_.round_to(values); });
  best_misfit_ = std::min(best_misfit_, iterate_.measures().misfit);
  is_at_best_ = true;
}

template <Scalar T>
void Refinement<T>::return_to_best() {
  if (is_at_best_) return;
  Buffer<T> held;
  iterate_.assign(system_.domain().to_host(x_, held));
  is_at_best_ = true;
}

/// Every method has failed to go further, and yet x may be an answer.
template <Scalar T>
std::optional<Verdict> Refinement<T>::fallback_verdict(Reason last) const {
  if (last == Reason::max_iterations || last == Reason::stopped) return std::nullopt;
  const bool is_stable = backward_error() <= tuning::kNearlyStable * tuning::kStableError<T>;
  if (is_consistent() &&
      (has_null_space_ || (last == Reason::singular && is_stable && !may_hide_rows()))) {
    return Verdict{Reason::converged, std::nullopt, true};
  }
  // The backward error is that of pivoted LU, although the conditioning asks for less.
  const bool gave_up = last == Reason::too_slow || last == Reason::out_of_memory;
  if (gave_up && change_ <= tuning::kSmallChange<T> &&
      backward_error() <= tuning::kStableError<T> && predicted_error() < tuning::kNoDigit) {
    return Verdict{Reason::converged, predicted_error(), false};
  }
  return std::nullopt;
}

template <Scalar T>
Verdict Refinement<T>::finish(const std::vector<Choice>& choices, const Choice& last,
                              const Norms& residual) {
  const bool underflows = iterate_.measures().largest_x < std::numeric_limits<Real<T>>::min();
  if (underflows &&
      (system_.properties().is_square() ? residual.plain : residual.gradient) > kDefaultRtol<T>) {
    return {Reason::overflow, std::nullopt, false};
  }
  if (iterate_.floating_imbalance() > kDefaultRtol<T>) {
    return {Reason::singular, std::nullopt, false};
  }
  // The matrix is within rounding of a singular one, but x is exact and not made of that rounding.
  if (last.reason == Reason::singular && residual.plain == 0 &&
      iterate_.measures().misfit < tuning::kLostInRounding<T>) {
    return {Reason::converged, std::nullopt, true};
  }
  if (last.reason != Reason::converged) {
    const bool has_no_digit = last.reason == Reason::stagnation;
    return fallback_verdict(last.reason)
        .value_or(Verdict{last.reason, has_no_digit ? std::optional(1.0) : std::nullopt, false});
  }
  const bool is_floating = system_.precise().has_floating;
  const bool lacks_rank = has_null_space_ || std::ranges::any_of(choices, [](const Choice& step) {
                            return step.method == Method::qr && step.reason == Reason::singular;
                          });
  const bool drifts = system_.properties().is_wide() && last.method == Method::lsmr;
  const double error =
      std::max(settled_error_.value_or(predicted_error()), drifts ? drift_of_lsmr() : kEpsilon<T>);
  return {Reason::converged, lacks_rank ? std::nullopt : std::optional(error),
          lacks_rank || is_floating};
}

TREADLE_INSTANTIATE_CLASS(Refinement);

}  // namespace treadle::detail
