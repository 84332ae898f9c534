#include "solve/correction.hpp"

#include "solve/driver.hpp"
#include "solve/pace.hpp"

namespace treadle::detail {
namespace {

/// Gives the correction its values on the boundary, and leaves in r what remains to be solved for.
template <Scalar T>
void eliminate_boundary(const System<T>& system, T* r, T* correction) {
  if (system.facts().boundary_rows == 0) return;
  const auto load = system.vector_like_b();
  system.copy(r, load.get());
  system.settle(r, correction);
  system.residual(load.get(), correction, r);
  system.make_reducible(r);
}

/// The power of its norm that each part's residual is scaled to. All parts then have the same
/// r . z in CG and MINRES, and the same weighted r in the other iterations. Factors need only that
/// r and z both stay in range.
double scaling_power(const Facts& facts, Method method) {
  if (!facts.is_square()) return 0;
  return is_lanczos(method) || is_direct(method) ? 0.5 : 1;
}

/// The share of a least-squares backward error that is left, given those of r and of A' r.
double share_left(const Measures& start, double of_residual, double of_gradient) {
  return std::fmin(start.residual_error * of_residual,
                   start.gradient_error * of_gradient / of_residual) /
         start.backward_error;
}

}  // namespace

template <Scalar T>
std::optional<Reason> solve_for_correction(const System<T>& system, const Stage<T>& stage,
                                           PreciseIterate<T>& x, const CorrectionGoal& goal,
                                           T* correction) {
  const Facts& facts = system.facts();
  const bool lanczos = is_lanczos(stage.method);
  const bool uneven = facts.is_square() && facts.has_heavy_rows();
  // Weights would change which x LSMR finds for an inconsistent system.
  const bool keeps_norm = stage.method == Method::lsmr && goal.is_first;
  const bool weighted = uneven && takes_weights(stage.method) && !keeps_norm;
  const RowScaling scaling = weighted ? RowScaling::weighted : RowScaling::plain;

  const auto held = system.vector_like_b();
  T* const r = held.get();
  system.set_on_host(
      r, [&](T* values) { x.scale_residual(scaling_power(facts, stage.method), values); });
  system.clear(correction);
  eliminate_boundary(system, r, correction);
  const Norms start = system.norms_of(r);
  if (start.plain == 0) return std::nullopt;
  const Cycle<T> cycle = scaled_cycle(system, stage.method, scaling, r, start, r, correction);
  typename System<T>::Loan held_gradient;
  std::optional<const T*> gradient;
  if (!facts.is_square()) {
    held_gradient = system.vector_like_x();
    x.scale_gradient(system.weights(), cycle.unit, held_gradient.get());
    gradient = held_gradient.get();
  }

  const double first = (weighted ? start.equilibrated : start.plain) / cycle.unit;
  Pace pace(goal.patience);
  bool watches_both = false;
  bool arrived = false;
  std::optional<Reason> reason;
  const auto monitor = [&](double norm, double of_gradient) {
    const bool may_go_on = goal.goes_on(norm / first);
    double left =
        facts.is_square() ? norm / first : share_left(x.measures(), norm / first, of_gradient);
    // The weighted norm costs a pass, so it is taken only once the plain one would do.
    if (lanczos && uneven && !watches_both && left <= goal.depth) {
      watches_both = true;
      pace.restart();
    }
    if (watches_both) {
      left = std::max(left, system.norms_of(r).equilibrated * cycle.unit / start.equilibrated);
    }
    arrived = left <= goal.depth || is_direct(stage.method);
    if (!arrived && !may_go_on) reason = Reason::stopped;
    if (!arrived && !reason && pace.is_too_slow(left / goal.depth)) reason = Reason::too_slow;
    return !arrived && !reason;
  };
  const Ending ending = system.run_method(stage, scaling, cycle, gradient, monitor);
  if (arrived || reason) return reason;
  return ending == Ending::breakdown ? Reason::breakdown : reason_for(ending);
}

#define TREADLE_INSTANTIATE(T)                         \
  template std::optional<Reason> solve_for_correction( \
      const System<T>&, const Stage<T>&, PreciseIterate<T>&, const CorrectionGoal&, T*);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
