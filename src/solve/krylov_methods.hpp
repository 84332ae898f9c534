// Puts a square system and a stage into the form that each Krylov method takes, on any space.
//
// The system is a SystemOn with `multiply` and `multiply_dot`, which names its diagonal
// preconditioner `Scaling`.
#pragma once

#include "krylov/bicgstab.hpp"
#include "krylov/cg.hpp"
#include "krylov/minres.hpp"
#include "krylov/pipelined_cg.hpp"
#include "solve/system_on.hpp"

namespace treadle::detail {
namespace system_steps {

/// to = from / weights
template <Scalar T>
struct Unweigh {
  T* to;
  const T* from;
  const Real<T>* weights;
  constexpr void operator()(std::int64_t i) const { to[i] = from[i] / weights[i]; }
};

}  // namespace system_steps

template <class AnySystem, Scalar T>
Ending run_hermitian(const AnySystem& system, const Stage<T>& stage, const Cycle<T>& cycle,
                     const Monitor& monitor) {
  const auto& space = system.range();
  if (stage.method == Method::pipelined_cg) {
    const Map<T> plain = [&](const T* x, T* y) { system.multiply(x, y); };
    return pipelined_cg(space, plain, stage.inverse->map(), cycle, monitor);
  }
  const MapWithDot<std::remove_cvref_t<decltype(space)>, T> a = [&](const T* x, T* y) {
    return system.multiply_dot(x, y);
  };
  if (stage.method == Method::minres) return minres(space, a, stage.inverse->map(), cycle, monitor);
  const auto* const diagonal =
      dynamic_cast<const typename AnySystem::Scaling*>(stage.inverse.get());
  if (!diagonal || !system.facts().has_entries) {
    return cg(space, a, stage.inverse->map(), cycle, monitor);
  }
  return diagonal->visit([&](auto m) { return diagonal_cg(space, a, m, cycle, monitor); });
}

/// With row weights W, this runs on W A with M W^-1.
template <class AnySystem, Scalar T>
Ending run_general(const AnySystem& system, const Stage<T>& stage, RowScaling scaling,
                   const Cycle<T>& cycle, const Monitor& monitor) {
  const auto& space = system.range();
  const bool weighted = scaling == RowScaling::weighted;
  const Real<T>* const weights = system.weights();
  const Map<T> a = [&](const T* x, T* y) {
    system.multiply(x, y);
    if (weighted) space.run(steps::ScaleRows<T, const Real<T>*>{y, y, weights});
  };
  const Map<T> weighted_m = [&](const T* r, T* z) {
    auto plain = space.vector();
    space.run(system_steps::Unweigh<T>{plain.data(), r, weights});
    stage.inverse->apply(plain.data(), z);
  };
  const Map<T> m = weighted ? weighted_m : stage.inverse->map();
  return stage.method == Method::bicgstab ? bicgstab(space, a, m, cycle, monitor)
                                          : gmres(space, a, m, stage.shape, cycle, monitor);
}

template <class AnySystem, Scalar T>
Ending run_krylov(const AnySystem& system, const Stage<T>& stage, RowScaling scaling,
                  const Cycle<T>& cycle, const Monitor& monitor) {
  return is_lanczos(stage.method) ? run_hermitian(system, stage, cycle, monitor)
                                  : run_general(system, stage, scaling, cycle, monitor);
}

}  // namespace treadle::detail
