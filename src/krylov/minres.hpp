// Preconditioned MINRES (Paige and Saunders), with the residual itself kept by recurrence. The
// method's own estimate is in the norm of the preconditioner, and can be far too hopeful.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>

#include "krylov/cycle.hpp"

namespace treadle::detail {
namespace minres_steps {

/// The next Lanczos vector, in place of the one before last: older = y - a newer - b older
template <Scalar T>
struct Lanczos {
  T* older;
  const T* newer;
  const T* y;
  Real<T> a;
  Real<T> b;

  constexpr auto inputs() const { return std::tuple(older, newer, y); }
  constexpr void operator()(std::int64_t i) const { older[i] = y[i] - a * newer[i] - b * older[i]; }
};

/// The next direction, likewise, and the step along it.
template <Scalar T>
struct Advance {
  T* x;
  T* older;
  const T* newer;
  const T* v;
  Real<T> epsilon, delta, over_gamma, phi;

  constexpr auto inputs() const { return std::tuple(x, older, newer, v); }
  constexpr void operator()(std::int64_t i) const {
    older[i] = over_gamma * (v[i] - epsilon * older[i] - delta * newer[i]);
    x[i] += phi * older[i];
  }
};

/// r = a r - b u, returning |factor r|^2
template <Scalar T>
struct UpdateResidual {
  T* r;
  const T* u;
  Real<T> a;
  Real<T> b;
  double factor;

  constexpr auto inputs() const { return std::tuple(r, u); }
  constexpr Sums<1> operator()(std::int64_t i) const {
    r[i] = a * r[i] - b * u[i];
    return {squared(r[i], factor)};
  }
};

}  // namespace minres_steps

/// For any Hermitian A, and a Hermitian M that is definite of either sign.
template <class Space, Scalar T>
Status minres(const Space& space, const Operator<T>& a, const Operator<T>& m, const Cycle<T>& cycle,
              const Monitor& monitor) {
  using namespace minres_steps;
  using R = Real<T>;
  auto held = std::array{space.vector(), space.vector(), space.vector(),
                         space.vector(), space.vector(), space.vector()};
  T* u_old = held[0].data();  // Lanczos vectors, of length beta in the norm of M
  T* u = held[1].data();
  T* w_old = held[2].data();  // directions
  T* w = held[3].data();
  T* const v = held[4].data();  // M u / beta
  T* const y = held[5].data();
  for (T* const vector : std::array{u_old, w_old, w}) space.run(steps::Clear<T>{vector});
  space.run(steps::Scale<T>{u, cycle.r});

  m.apply(u, y);
  const double u_m_u = std::real(dot_of(space, u, y));
  const double sign = std::copysign(1.0, u_m_u);
  double beta = std::sqrt(sign * u_m_u);
  if (!(beta > 0)) return Status::breakdown;
  double beta_old = beta;
  double phi_bar = beta;
  double c = -1;
  double s = 0;
  double delta_bar = 0;
  double epsilon = 0;
  double size = 0;  // of M A
  while (beta > 0) {
    space.run(steps::Scale<T>{v, y, R(sign / beta)});
    const double alpha = apply_and_dot(space, a, v, y);
    space.run(Lanczos<T>{u_old, u, y, R(alpha / beta), R(beta / beta_old)});
    std::swap(u_old, u);
    m.apply(u, y);
    beta_old = std::exchange(beta, std::sqrt(sign * std::real(dot_of(space, u, y))));
    if (std::isnan(beta)) return Status::breakdown;  // M is not definite

    const double delta = c * delta_bar + s * alpha;
    const double gamma_bar = s * delta_bar - c * alpha;
    const double epsilon_old = std::exchange(epsilon, s * beta);
    delta_bar = -c * beta;
    size = std::max(size, std::hypot(alpha, beta));
    if (!std::isfinite(size)) return Status::overflow;
    // This is |A r| / |r|: what is left of b lies in the null space.
    if (std::hypot(gamma_bar, delta_bar) <= 8 * kEpsilon<T> * size) return Status::singular;

    const double gamma = std::hypot(gamma_bar, beta);
    c = gamma_bar / gamma;
    s = beta / gamma;
    const double phi = c * std::exchange(phi_bar, s * phi_bar);
    space.run(Advance<T>{cycle.x, w_old, w, v, R(epsilon_old), R(delta), R(1 / gamma),
                         R(phi * cycle.unit)});
    std::swap(w_old, w);
    const auto [r_r] = space.total(
        space.run(UpdateResidual<T>{cycle.r, u, R(s * s), R(phi / gamma), cycle.to_norm_one}));
    if (!monitor({std::sqrt(r_r) / cycle.to_norm_one})) break;
  }
  return Status::halted;
}

}  // namespace treadle::detail
