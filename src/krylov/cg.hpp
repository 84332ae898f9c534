// Preconditioned conjugate gradients (Hestenes and Stiefel).
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <tuple>

#include "krylov/cycle.hpp"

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
    const T moved = x[i] + alpha * direction;  // all loads first, so a GPU waits for them once
    p[i] = m[i] * r[i] + beta * direction;
    x[i] = moved;
  }
};

/// p = z + beta p
template <Scalar T>
struct NextDirection {
  T* p;
  const T* z;
  Real<T> beta;

  constexpr auto inputs() const { return std::tuple(p, z); }
  constexpr void operator()(std::int64_t i) const { p[i] = z[i] + beta * p[i]; }
};

/// Below this, r . z has lost its digits.
template <Scalar T>
constexpr double kUnderflow = std::numeric_limits<Real<T>>::min() / kEpsilon<T>;

/// What is wrong with a curvature, p . A p over p . M^-1 p, if that is typically near 1.
template <Scalar T>
std::optional<Status> fault_in(double curvature) {
  constexpr double kNoCurvature = 2 * kEpsilon<T>;
  if (!std::isfinite(curvature)) return Status::overflow;
  if (curvature < -kNoCurvature) return Status::indefinite;
  if (curvature <= kNoCurvature) return Status::singular;
  return std::nullopt;
}

}  // namespace cg_steps

/// For a Hermitian definite A, and any Hermitian definite M that is close to its inverse.
///
/// Besides A and M, an iteration moves 11 vectors in 3 passes.
template <class Space, Scalar T>
Status cg(const Space& space, const Operator<T>& a, const Operator<T>& m, const Cycle<T>& cycle,
          const Monitor& monitor) {
  auto direction = space.vector();
  auto scratch = space.vector();
  T* const p = direction.data();
  T* const q = scratch.data();
  T* const z = scratch.data();

  m.apply(cycle.r, p);
  double rho = std::real(dot_of(space, cycle.r, p));
  if (std::isnan(rho) || rho == 0) return Status::breakdown;
  double p_m_p = rho;  // p . M^-1 p, by recurrence
  double typical = 0;  // M may have any size and sign, which the first curvature shows
  while (std::abs(rho) > cg_steps::kUnderflow<T>) {
    const double p_q = apply_and_dot(space, a, p, q);
    if (typical == 0) typical = p_q == 0 ? 1 : p_q / p_m_p;
    if (const auto fault = cg_steps::fault_in<T>(p_q / p_m_p / typical)) return *fault;
    if (!monitor({cycle.move(space, p, q, rho / p_q)})) break;

    m.apply(cycle.r, z);
    const double next_rho = std::real(dot_of(space, cycle.r, z));
    const double beta = next_rho / rho;
    if (!(beta >= 0)) return Status::breakdown;  // M is not definite
    space.run(cg_steps::NextDirection<T>{p, z, static_cast<Real<T>>(beta)});
    rho = next_rho;
    p_m_p = rho + p_m_p * beta * beta;
  }
  return Status::halted;
}

/// The same with z[i] = m[i] r[i], which is never stored. `m` has the sign of A, and makes the
/// diagonal of m A at least 1.
///
/// Besides A, an iteration moves 10 vectors in 2 passes, or 8 where `m` is a single number.
template <class Space, Scalar T, class Diagonal>
Status diagonal_cg(const Space& space, const Operator<T>& a, Diagonal m, const Cycle<T>& cycle,
                   const Monitor& monitor) {
  using R = Real<T>;
  const auto [x, r, unit, to_norm_one] = cycle;
  auto direction = space.vector();
  auto product = space.vector();
  T* const p = direction.data();
  T* const q = product.data();

  auto [rho] = space.total(space.run(cg_steps::FirstDirection<T, Diagonal>{p, r, m}));
  double p_m_p = rho;  // p . p / m, by recurrence
  while (std::abs(rho) > cg_steps::kUnderflow<T>) {
    const double p_q = apply_and_dot(space, a, p, q);
    if (const auto fault = cg_steps::fault_in<T>(p_q / p_m_p)) return *fault;

    const auto alpha = static_cast<R>(rho / p_q);
    const auto [next_rho, r_r] =
        space.total(space.run(cg_steps::UpdateResidual<T, Diagonal>{r, q, m, alpha, to_norm_one}));
    const auto beta = static_cast<R>(next_rho / rho);
    space.run(cg_steps::Advance<T, Diagonal>{x, p, r, m, alpha * unit, beta});

    rho = next_rho;
    p_m_p = rho + p_m_p * beta * beta;
    if (!monitor({std::sqrt(r_r) / to_norm_one})) break;
  }
  return Status::halted;
}

}  // namespace treadle::detail
