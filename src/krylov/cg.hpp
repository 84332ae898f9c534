// Preconditioned conjugate gradients (Hestenes and Stiefel).
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <tuple>

#include "krylov/cycle.hpp"
#include "krylov/space.hpp"

namespace treadle::detail {
namespace cg_steps {

/// p = z, returning r . z
template <Scalar T, class Diagonal>
struct FirstDirection {
  T* p;
  const T* r;
  Diagonal m;

  constexpr Sums<1> operator()(std::int64_t i) const {
    p[i] = m[i] * r[i];
    return {real_dot(r[i], p[i])};
  }
};

/// r -= alpha q, returning r . z and |factor r|^2
template <Scalar T, class Diagonal>
struct UpdateResidual {
  T* r;
  const T* q;
  Diagonal m;
  Real<T> alpha;
  double factor;

  constexpr auto inputs() const { return std::tuple(r, q, m); }
  constexpr Sums<2> operator()(std::int64_t i) const {
    const T next = r[i] - alpha * q[i];
    const T z = m[i] * next;
    r[i] = next;
    return {real_dot(next, z), squared(next, factor)};
  }
};

/// x += alpha p, then p = z + beta p
template <Scalar T, class Diagonal>
struct Advance {
  T* x;
  T* p;
  const T* r;
  Diagonal m;
  Real<T> alpha;
  Real<T> beta;

  constexpr auto inputs() const { return std::tuple(x, p, r, m); }
  constexpr void operator()(std::int64_t i) const {
    const T direction = p[i];
    p[i] = m[i] * r[i] + beta * direction;
    x[i] += alpha * direction;
  }
};

}  // namespace cg_steps

/// Iterates while `monitor(|r|)` is true. The preconditioner is z[i] = m[i] r[i]; z is never
/// stored. `m` has the sign of A, which may be negative definite, and makes the diagonal of m A at
/// least 1.
///
/// Besides A, an iteration moves 12 vectors in 3 passes, or 10 where `m` is a single number.
template <class Space, Scalar T, class Diagonal, class Monitor>
Ending cg(const Space& space, Diagonal m, const Cycle<T>& cycle, const Monitor& monitor) {
  using R = Real<T>;
  using Limits = std::numeric_limits<R>;
  constexpr double kUnderflow = Limits::min() / Limits::epsilon();
  constexpr double kNoCurvature = 2 * Limits::epsilon();

  const auto [x, r, unit, to_norm_one] = cycle;
  auto direction = space.vector();
  auto product = space.vector();
  T* const p = direction.data();
  T* const q = product.data();

  auto [rho] = space.total(space.run(cg_steps::FirstDirection<T, Diagonal>{p, r, m}));
  double p_m_p = rho;  // p . p / m, by recurrence
  while (std::abs(rho) > kUnderflow) {
    const auto [p_q] = space.total(space.multiply_dot(p, q));
    const double curvature = p_q / p_m_p;  // between the extreme eigenvalues of m A
    if (!std::isfinite(curvature)) return Ending::overflow;
    if (curvature < -kNoCurvature) return Ending::indefinite;
    if (curvature <= kNoCurvature) return Ending::singular;

    const auto alpha = static_cast<R>(rho / p_q);
    const auto [next_rho, r_r] =
        space.total(space.run(cg_steps::UpdateResidual<T, Diagonal>{r, q, m, alpha, to_norm_one}));
    const auto beta = static_cast<R>(next_rho / rho);
    space.run(cg_steps::Advance<T, Diagonal>{x, p, r, m, static_cast<R>(alpha * unit), beta});

    rho = next_rho;
    p_m_p = rho + p_m_p * beta * beta;
    if (!monitor(std::sqrt(r_r) / to_norm_one)) break;
  }
  return Ending::halted;
}

}  // namespace treadle::detail
