// LSMR (Fong and Saunders), which minimises |b - A x| for an A of any shape. The preconditioner M
// is close to the inverse of A' A, and needs no factors (Arridge, Betcke and Harhanen).
#pragma once

#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>

#include "krylov/cycle.hpp"

namespace treadle::detail {

namespace lsmr_parts {

/// u = a y - b u, returning |u|^2
template <Scalar T>
struct Bidiagonalise {
  T* u;
  const T* y;
  Real<T> a;
  Real<T> b;

  constexpr auto inputs() const { return std::tuple(u, y); }
  constexpr Sums<1> operator()(std::int64_t i) const {
    u[i] = a * y[i] - b * u[i];
    return {squared(u[i])};
  }
};

/// h_bar = h - a h_bar, x += b h_bar, and h = over_alpha v - c h
template <Scalar T>
struct Advance {
  T* x;
  T* h_bar;
  T* h;
  const T* v;
  Real<T> a, b, c, over_alpha;

  constexpr auto inputs() const { return std::tuple(x, h_bar, h, v); }
  constexpr void operator()(std::int64_t i) const {
    h_bar[i] = h[i] - a * h_bar[i];
    x[i] += b * h_bar[i];
    h[i] = over_alpha * v[i] - c * h[i];
  }
};

/// The paper's scalar recurrences: two rotations for x, and a third for |r|.
struct Rotations {
  Rotations(double alpha, double beta) : alpha_bar(alpha), zeta_bar(alpha * beta), beta_dd(beta) {}

  /// Takes the next column of the bidiagonal matrix. Returns a, b and c of Advance.
  std::array<double, 3> add(double beta, double alpha) {
    const double before = rho * rho_bar;
    rho = std::hypot(alpha_bar, beta);
    const double c = alpha_bar / rho;
    const double s = beta / rho;
    const double theta = s * alpha;
    alpha_bar = c * alpha;

    const double theta_bar = s_bar * rho;
    rho_bar = std::hypot(c_bar * rho, theta);
    c_bar *= rho / rho_bar;
    s_bar = theta / rho_bar;
    const double zeta_old = std::exchange(zeta, c_bar * zeta_bar);
    zeta_bar *= -s_bar;

    const double rho_tilde = std::hypot(rho_d, theta_bar);
    const double c_tilde = rho_d / rho_tilde;
    const double s_tilde = theta_bar / rho_tilde;
    tau_tilde = (zeta_old - theta_tilde * tau_tilde) / rho_tilde;
    theta_tilde = s_tilde * rho_bar;
    rho_d = c_tilde * rho_bar;
    beta_d = c_tilde * c * beta_dd - s_tilde * beta_d;
    beta_dd *= -s;
    return {theta_bar * rho / before, zeta / (rho * rho_bar), theta / rho};
  }

  double residual() const {
    return std::hypot(beta_d - (zeta - theta_tilde * tau_tilde) / rho_d, beta_dd);
  }

  double alpha_bar, zeta_bar, beta_dd;
  double rho = 1, rho_bar = 1, c_bar = 1, s_bar = 0, zeta = 0;
  double beta_d = 0, rho_d = 1, tau_tilde = 0, theta_tilde = 0;
};

}  // namespace lsmr_parts

/// x lies in `domain` and r in `range`, and the entries of A are near 1. Ends as `singular` where r
/// is orthogonal to the range of A, that is |A' r| <= least_gradient |A| |r|.
template <class Space, Scalar T>
Status lsmr(const Space& domain, const Space& range, const Operator<T>& a, const Operator<T>& m,
            double least_gradient, const Cycle<T>& cycle, const Monitor& monitor) {
  using namespace lsmr_parts;
  using R = Real<T>;
  auto held = std::array{domain.vector(), domain.vector(), domain.vector(), domain.vector()};
  auto image = range.vector();
  T* const u = cycle.r;         // of length beta
  T* const p = held[0].data();  // of length alpha in the norm of M
  T* const v = held[1].data();  // M p
  T* const h = held[2].data();
  T* const h_bar = held[3].data();
  const auto next_alpha = [&](double alpha, double beta) {
    if (beta == 0) return 0.0;
    a.apply_adjoint(u, v);
    domain.total(domain.run(Bidiagonalise<T>{p, v, R(1 / beta), R(beta / alpha)}));
    m.apply(p, v);
    return std::sqrt(std::real(dot_of(domain, p, v)));
  };

  for (T* const vector : {p, h_bar}) domain.run(steps::Clear<T>{vector});
  double beta = norm_of(range, u);
  double alpha = next_alpha(1, beta);
  if (!(alpha > 0)) return alpha == 0 ? Status::singular : Status::breakdown;
  domain.run(steps::Scale<T>{h, v, R(1 / alpha)});
  Rotations rotations(alpha, beta);
  const double first_gradient = alpha * beta;
  double size = alpha;  // of A, in the norm of M
  while (true) {
    a.apply(v, image.data());
    beta = std::sqrt(range.total(
        range.run(Bidiagonalise<T>{u, image.data(), R(1 / alpha), R(alpha / beta)}))[0]);
    alpha = next_alpha(alpha, beta);
    if (!std::isfinite(alpha)) return Status::breakdown;
    size = std::max({size, alpha, beta});

    const auto [to_h_bar, to_x, to_h] = rotations.add(beta, alpha);
    domain.run(Advance<T>{cycle.x, h_bar, h, v, R(to_h_bar), R(to_x * cycle.unit), R(to_h),
                          R(inverse_or_zero(alpha))});
    const double norm = rotations.residual();
    const double gradient = std::abs(rotations.zeta_bar);
    if (!monitor({norm, gradient / first_gradient}) || beta == 0) return Status::halted;
    if (gradient <= least_gradient * size * norm) return Status::singular;
  }
}

}  // namespace treadle::detail
