// BiCGStab (van der Vorst), preconditioned from the right so that it watches the true residual.
#pragma once

#include <cmath>
#include <cstdint>
#include <tuple>

#include "krylov/cycle.hpp"

namespace treadle::detail {
namespace bicgstab_steps {

/// With v = A y: x += unit alpha y and r -= alpha v, returning shadow . r and r . r
template <Scalar T>
struct Move {
  T* x;
  T* r;
  const T* y;
  const T* v;
  const T* shadow;
  T alpha;
  Real<T> unit;

  constexpr auto inputs() const { return std::tuple(x, r, y, v, shadow); }
  constexpr Sums<3> operator()(std::int64_t i) const {
    x[i] += unit * (alpha * y[i]);
    const T next = r[i] -= alpha * v[i];
    return {real_dot(shadow[i], next), imag_dot(shadow[i], next), squared(next)};
  }
};

/// Returns t . s and t . t
template <Scalar T>
struct Smoothing {
  const T* t;
  const T* s;

  constexpr auto inputs() const { return std::tuple(t, s); }
  constexpr Sums<3> operator()(std::int64_t i) const {
    return {real_dot(t[i], s[i]), imag_dot(t[i], s[i]), squared(t[i])};
  }
};

/// p = r + beta (p - omega v)
template <Scalar T>
struct NextDirection {
  T* p;
  const T* r;
  const T* v;
  T beta;
  T omega;

  constexpr auto inputs() const { return std::tuple(p, r, v); }
  constexpr void operator()(std::int64_t i) const { p[i] = r[i] + beta * (p[i] - omega * v[i]); }
};

}  // namespace bicgstab_steps

/// For any square A. An iteration applies A and M twice, and moves 22 vectors in 5 passes.
template <class Space, Scalar T>
Status bicgstab(const Space& space, const Operator<T>& a, const Operator<T>& m,
                const Cycle<T>& cycle, const Monitor& monitor) {
  using namespace bicgstab_steps;
  // A residual that has grown this much has left no digit of x.
  constexpr double kDiverged = 1 / kEpsilon<T>;
  constexpr double kOrthogonal = kEpsilon<T> * kEpsilon<T>;
  auto held =
      std::array{space.vector(), space.vector(), space.vector(), space.vector(), space.vector()};
  T* const r = cycle.r;
  T* const shadow = held[0].data();
  T* const p = held[1].data();
  T* const v = held[2].data();
  T* const y = held[3].data();
  T* const t = held[4].data();
  const auto move = [&](const T* image, Wide<T> length) {
    const auto [real, imag, r_r] = space.total(
        space.run(Move<T>{cycle.x, r, y, image, shadow, static_cast<T>(length), cycle.unit}));
    return std::pair(from_parts<T>(real, imag), std::sqrt(r_r));
  };

  space.run(steps::Scale<T>{shadow, r});
  space.run(steps::Scale<T>{p, r});
  Wide<T> rho = dot_of(space, r, r);
  while (true) {
    m.apply(p, y);
    a.apply(y, v);
    const Wide<T> alpha = rho / dot_of(space, shadow, v);
    if (!is_finite(static_cast<T>(alpha))) return Status::breakdown;
    const double s_norm = move(v, alpha).second;

    m.apply(r, y);
    a.apply(y, t);
    const auto [real, imag, t_t] = space.total(space.run(Smoothing<T>{t, r}));
    const Wide<T> omega = t_t > 0 ? from_parts<T>(real, imag) / t_t : 0;
    const auto [next_rho, norm] = move(t, omega);
    if (!(norm < kDiverged)) return Status::breakdown;
    if (!monitor({norm})) return Status::halted;

    if (std::abs(omega) * std::sqrt(t_t) <= kEpsilon<T> * s_norm) return Status::breakdown;
    if (std::abs(next_rho) <= kOrthogonal * norm) return Status::breakdown;
    const Wide<T> beta = next_rho / rho * (alpha / omega);
    space.run(NextDirection<T>{p, r, v, static_cast<T>(beta), static_cast<T>(omega)});
    rho = next_rho;
  }
}

}  // namespace treadle::detail
