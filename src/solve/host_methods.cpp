#include "solve/host_methods.hpp"

#include "solve/krylov_methods.hpp"

namespace treadle::detail {
namespace {

/// On W A, or else on A over its size.
template <Scalar T>
Ending run_lsmr(const HostSystem<T>& system, const Stage<T>& stage, RowScaling scaling,
                Cycle<T> cycle, std::optional<const T*> gradient, const LsmrMonitor& monitor) {
  const bool weighted = scaling == RowScaling::weighted;
  const auto scale = [&, weights = system.weights(), factor = 1 / system.size()](const T* from,
                                                                                 T* to) {
    system.range().run([=](std::int64_t i) { to[i] = from[i] * (weighted ? weights[i] : factor); });
  };
  auto scaled = system.range().vector();
  // Only the first product is with r itself, whose part along the columns may be lost in rounding.
  const auto take_gradient = [&](T* y) {
    system.domain().run(
        [=, g = *std::exchange(gradient, std::nullopt), by = system.weights(),
         size = system.size()](std::int64_t j) { y[j] = by[j] > 0 ? g[j] / (by[j] * size) : T{}; });
  };
  const LsmrMaps<T> maps{.a =
                             [&](const T* x, T* y) {
                               system.multiply(x, y);
                               scale(y, y);
                             },
                         .adjoint =
                             [&](const T* x, T* y) {
                               if (gradient) return take_gradient(y);
                               scale(x, scaled.data());
                               system.multiply_adjoint(scaled.data(), y);
                             },
                         .m = stage.inverse->map(),
                         .least_gradient = kEpsilon<T> * (gradient ? kEpsilon<T> : 1)};
  if (!weighted) cycle.unit /= system.size();
  const Ending ending = lsmr(system.domain(), system.range(), maps, cycle, monitor);
  return ending == Ending::singular && !system.facts().is_square() ? Ending::halted : ending;
}

/// One step of iterative refinement.
template <Scalar T>
Ending refine(const HostSystem<T>& system, const Stage<T>& stage, const Cycle<T>& cycle,
              std::optional<const T*> gradient, const Monitor& monitor) {
  auto correction = system.domain().vector();
  auto image = system.range().vector();
  T* const z = correction.data();
  T* const q = image.data();
  if (gradient && system.facts().is_tall()) {
    stage.inverse->apply_normal(*gradient, z);
  } else {
    stage.inverse->apply(cycle.r, z);
  }
  system.multiply(z, q);
  system.domain().run([=](std::int64_t i) { cycle.x[i] += cycle.unit * z[i]; });
  system.range().run([=](std::int64_t i) { cycle.r[i] -= q[i]; });
  monitor(norm_of(system.range(), cycle.r));
  return Ending::halted;
}

}  // namespace

template <Scalar T>
Ending run_on_host(const HostSystem<T>& system, const Stage<T>& stage, RowScaling scaling,
                   const Cycle<T>& cycle, std::optional<const T*> gradient,
                   const LsmrMonitor& monitor) {
  if (stage.method == Method::lsmr)
    return run_lsmr(system, stage, scaling, cycle, gradient, monitor);
  const Monitor of_norm = [&](double norm) { return monitor(norm, 1); };
  return is_direct(stage.method) ? refine(system, stage, cycle, gradient, of_norm)
                                 : run_krylov(system, stage, scaling, cycle, of_norm);
}

#define TREADLE_INSTANTIATE(T)                                                                    \
  template Ending run_on_host(const HostSystem<T>&, const Stage<T>&, RowScaling, const Cycle<T>&, \
                              std::optional<const T*>, const LsmrMonitor&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
