// Drives a Krylov method until the true residual, and not only its recurrence, is small enough.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

#include <treadle/solve/solver.hpp>

#include "krylov/cycle.hpp"
#include "solve/outcome.hpp"
#include "solve/residual.hpp"

namespace treadle::detail {

template <Scalar T>
struct System {
  const T* b;
  T* x;
  const Real<T>* row_weights;
  Norms b_norms;
};

/// The state of one solve. Each cycle of the method starts from the true residual, and nearly every
/// solve needs just one.
template <class Space, Scalar T>
class Iteration {
 public:
  Iteration(const Space& space, const System<T>& system, const Goal& goal,
            const SolveOptions& options)
      : space_(space), system_(system), goal_(goal), options_(options) {}

  /// `method(cycle, monitor)` runs one cycle, and returns its Ending.
  template <class KrylovMethod>
  Outcome run(const KrylovMethod& method) && {
    if (system_.b_norms.plain == 0 || !options_.x_is_guess) {
      space_.run(residual_steps::Clear<T>{system_.x});
      true_norms_ = system_.b_norms;
    } else {
      recompute_residual();
    }
    history_.push_back(relative(true_norms_).plain);

    std::optional<Reason> reason = verdict(Ending::halted);
    while (!reason) reason = verdict(run_cycle(method));
    return {*reason, relative(true_norms_), std::move(history_)};
  }

 private:
  // A restart aims this far under the tolerance, to leave room for the drift that made it needed.
  static constexpr double kRestartAim = 0.25;
  // A cycle that does not halve the true residual has stalled.
  static constexpr double kWorthwhileGain = 2;
  static constexpr int kMostStalls = 2;

  template <class KrylovMethod>
  Ending run_cycle(const KrylovMethod& method) {
    const double before = excess(true_norms_);
    const double aim = iterations() == 0 && before > 1 ? 1 : kRestartAim * std::min(1.0, before);
    const Cycle<T> cycle = scaled_cycle();
    const Ending ending = method(cycle, [&](double norm) { return goes_on(cycle, norm, aim); });
    recompute_residual();
    if (!(kWorthwhileGain * excess(true_norms_) < before)) ++stalls_;
    return ending;
  }

  /// Why the solve is over, if it is.
  std::optional<Reason> verdict(Ending ending) const {
    if (goal_.tolerance.is_met(true_norms_, system_.b_norms)) return Reason::converged;
    if (ending == Ending::indefinite) return Reason::indefinite;
    if (ending == Ending::singular) return Reason::singular;
    if (ending == Ending::overflow || !std::isfinite(true_norms_.plain)) return Reason::overflow;
    if (stopped_) return Reason::stopped;
    if (iterations() >= goal_.max_iterations) return Reason::max_iterations;
    if (stalls_ >= kMostStalls) return Reason::stagnation;
    return std::nullopt;
  }

  /// Records an iteration that left the recurrence's residual at `norm`, in the cycle's units.
  bool goes_on(const Cycle<T>& cycle, double norm, double aim) {
    Norms estimate{.plain = norm * cycle.unit};
    history_.push_back(relative(estimate).plain);
    stopped_ = options_.progress && !options_.progress({iterations(), history_.back()});
    if (stopped_ || iterations() >= goal_.max_iterations) return false;
    if (excess(estimate) > aim) return true;
    // The equilibrated norm costs a pass, so it is taken only once the plain one would do.
    estimate.equilibrated =
        norms_of(space_, cycle.r, system_.row_weights).equilibrated * cycle.unit;
    return excess(estimate) > aim;
  }

  /// r . z is about the product of the two norms of r.
  Cycle<T> scaled_cycle() {
    const auto exponent_of = [](double norm) {
      constexpr int kLimit = std::numeric_limits<Real<T>>::max_exponent - 2;
      return std::clamp(std::ilogb(norm), -kLimit, kLimit);
    };
    const int plain = exponent_of(true_norms_.plain);
    const int unit = (plain + exponent_of(true_norms_.equilibrated)) / 2;
    T* const r = r_.data();
    space_.run(residual_steps::Scale<T>{r, r_is_b_ ? system_.b : r, std::ldexp(Real<T>{1}, -unit)});
    return {system_.x, r, std::ldexp(1.0, unit), std::ldexp(1.0, unit - plain)};
  }

  void recompute_residual() {
    space_.residual(system_.b, system_.x, r_.data());
    true_norms_ = norms_of(space_, r_.data(), system_.row_weights);
    r_is_b_ = false;
  }

  Norms relative(const Norms& r) const {
    const auto ratio = [](double part, double whole) { return part == 0 ? 0 : part / whole; };
    return {ratio(r.plain, system_.b_norms.plain),
            ratio(r.equilibrated, system_.b_norms.equilibrated)};
  }

  double excess(const Norms& r) const { return goal_.tolerance.excess(r, system_.b_norms); }
  std::int64_t iterations() const { return std::ssize(history_) - 1; }

  const Space& space_;
  System<T> system_;
  Goal goal_;
  const SolveOptions& options_;

  decltype(space_.vector()) r_ = space_.vector();
  bool r_is_b_ = true;  // x is still zero, and r_ has not been written
  Norms true_norms_;
  std::vector<double> history_;
  int stalls_ = 0;
  bool stopped_ = false;
};

}  // namespace treadle::detail
