#include "solve/refinement/correction.hpp"

#include "solve/driver.hpp"

namespace treadle::detail {
namespace {

/// Gives the correction its values in the Dirichlet rows, and leaves in r what remains to be solved
/// for.
template <Scalar T>
void start_from_dirichlet(const System<T>& system, T* r, T* correction) {
  if (system.properties().dirichlet_rows == 0) return;
  const auto load = system.range().vector();
  system.copy(r, load.get());
  system.impose_dirichlet(r, correction);
  system.residual(load.get(), correction, r);
  system.project_residual(r);
}

/// The power of its norm that each part's residual is scaled to. All parts then have the same
/// r . z in CG and MINRES, and the same weighted r in the other iterations. Factors need only that
/// r and z both stay in range.
double scaling_power(const Properties& properties, Method method) {
  if (!properties.is_square()) return 0;
  return is_lanczos(method) || is_direct(method) ? 0.5 : 1;
}

/// The share of a least-squares backward error that is left, given those of r and of A' r.
double share_left(const Measures& start, double of_residual, double of_gradient) {
  return std::fmin(start.residual_error * of_residual,
                   start.gradient_error * of_gradient / of_residual) /
         start.backward_error;
}

/// Rounding A' r costs the square of the condition number. Rounding r costs that only for its part
/// outside the range of A, so factors take r while the system looks consistent.
bool takes_residual(Method method, const Measures& now) {
  return is_direct(method) && now.residual_error <= now.gradient_error;
}

/// Weights would change which x LSMR finds for an inconsistent system.
bool may_weigh(Method method, bool is_first) {
  return takes_weights(method) && (method != Method::lsmr || !is_first);
}

}  // namespace

template <Scalar T>
std::optional<Reason> solve_for_correction(const System<T>& system, const Setup<T>& setup,
                                           PreciseIterate<T>& x, const CorrectionLimits& limits,
                                           T* correction) {
  const Properties& properties = system.properties();
  const bool lanczos = is_lanczos(setup.method);
  const bool uneven = properties.is_square() && properties.has_heavy_rows();
  const bool weighted = uneven && may_weigh(setup.method, limits.is_first);
  const RowScaling scaling = weighted ? RowScaling::weighted : RowScaling::plain;

  const auto held = system.range().vector();
  T* const r = held.get();
  system.range().from_host(
      r, [&](T* values) { x.scale_residual(scaling_power(properties, setup.method), values); });
  system.clear(correction);
  start_from_dirichlet(system, r, correction);
  const Norms start = system.norms_of(r);
  if (start.plain == 0) return std::nullopt;
  const Cycle<T> cycle = scaled_cycle(system, setup.method, scaling, r, start, r, correction);
  WorkVector<T> held_gradient;
  std::optional<const T*> gradient;
  if (!properties.is_square() && !takes_residual(setup.method, x.measures())) {
    held_gradient = system.domain().vector();
    x.scale_gradient(system.weights().data(), cycle.unit, held_gradient.get());
    gradient = held_gradient.get();
  }

  const double first = (weighted ? start.equilibrated : start.plain) / cycle.unit;
  ConvergenceRate rate(limits.allowed);
  bool watches_both = false;
  bool arrived = false;
  std::optional<Reason> reason;
  const auto monitor = [&](const Estimate& now) {
    const auto [norm, of_gradient] = now;
    const bool may_go_on = limits.goes_on(norm / first);
    double left =
        properties.is_square() ? norm / first : share_left(x.measures(), norm / first, of_gradient);
    // The weighted norm costs a pass, so it is taken only once the plain one would do.
    if (lanczos && uneven && !watches_both && left <= limits.depth) {
      watches_both = true;
      rate.restart();
    }
    if (watches_both) {
      left = std::max(left, system.norms_of(r).equilibrated * cycle.unit / start.equilibrated);
    }
    arrived = left <= limits.depth || is_direct(setup.method);
    if (!arrived && !may_go_on) reason = Reason::stopped;
    if (!arrived && !reason && rate.is_too_slow(left / limits.depth)) reason = Reason::too_slow;
    return !arrived && !reason;
  };
  const Status status = system.iterate(setup, scaling, cycle, gradient, monitor);
  if (arrived || reason) return reason;
  return status == Status::breakdown ? Reason::breakdown : reason_for(status);
}

TREADLE_INSTANTIATE_FUNCTION(solve_for_correction);

}  // namespace treadle::detail
