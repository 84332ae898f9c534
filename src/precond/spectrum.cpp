#include "precond/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "krylov/minres.hpp"
#include "precond/jacobi.hpp"
#include "precond/tuning.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
double gershgorin_bound(const Rows<T>& a, const T* m, std::int64_t i) {
  Real<T> sum = 0;
  for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) sum += std::abs(a.values[k]);
  return sum * std::abs(m[i]);
}

struct Bounds {
  double largest = 1;
  std::int64_t poor = 0;

  friend Bounds operator+(const Bounds& a, const Bounds& b) {
    return {std::max(a.largest, b.largest), a.poor + b.poor};
  }
};

struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> beside;  // before each row

  /// By bisection: a number is above every eigenvalue if no pivot of it minus T is negative.
  double largest_eigenvalue(double high) const {
    double low = 0;
    for (int halving = 0; halving < 20; ++halving) {
      const double middle = (low + high) / 2;
      double pivot = HUGE_VAL;
      for (std::size_t k = 0; k < diagonal.size() && pivot > 0; ++k) {
        pivot = middle - diagonal[k] - beside[k] * beside[k] / pivot;
      }
      (pivot > 0 ? high : low) = middle;
    }
    return high;
  }
};

/// On A D^-1, with the inner product of |D|^-1.
template <Scalar T>
Tridiagonal lanczos(const Operator<T>& a, const T* m, const HostSpace<T>& space) {
  using R = Real<T>;
  auto held = std::array{space.vector(), space.vector(), space.vector(), space.vector()};
  T* older = held[0].data();
  T* u = held[1].data();
  T* const v = held[2].data();
  T* const y = held[3].data();
  const auto inner = [&](const T* left, const T* right) {
    return space.total(space.run(
        [=](std::int64_t i) { return Sums<1>{real_dot(left[i], std::abs(m[i]) * right[i])}; }))[0];
  };
  space.run(steps::Randomise<T>{u, space.comm().rank()});
  space.run([=](std::int64_t i) {
    u[i] *= std::sqrt(std::abs(inverse_or_zero(m[i])));
    older[i] = 0;
  });

  Tridiagonal t;
  for (int step = 0; step < tuning::kLanczosSteps; ++step) {
    const double beta = std::sqrt(inner(u, u));
    if (!(beta > std::sqrt(kEpsilon<T>))) break;
    space.run([=, over_beta = R(1 / beta)](std::int64_t i) { v[i] = m[i] * (u[i] *= over_beta); });
    a.apply(v, y);
    t.diagonal.push_back(inner(u, y));
    t.beside.push_back(beta);
    space.run(minres_steps::Lanczos<T>{older, u, y, R(t.diagonal.back()), R(beta)});
    std::swap(older, u);
  }
  return t;
}

/// Where Gershgorin's bound is poor.
template <Scalar T>
double spectral_radius(const PrecondMatrix<T>& a, T* m, const Bounds& bounds, const Host& host) {
  const Rows<T>& rows = a.csr.local;
  if (a.hermitian && bounds.poor > tuning::kFewPoorRows * a.csr.row_map.global_size()) {
    AnyMatrix<T> made;
    const Operator<T>& op = a.op ? *a.op : *store(a.csr, made, host);
    const double found =
        lanczos<T>(op, m, {a.csr.row_map, host}).largest_eigenvalue(bounds.largest);
    return std::clamp(tuning::kLanczosMargin * found, 1.0, bounds.largest);
  }
  for_rows(rows, host.team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i)
      m[i] *= Real<T>(std::min(1.0, tuning::kGoodGershgorinBound / gershgorin_bound(rows, m, i)));
  });
  return tuning::kGoodGershgorinBound;
}

}  // namespace

template <Scalar T>
Spectrum<T> estimate_spectrum(const PrecondMatrix<T>& a, const Host& host) {
  const Rows<T>& rows = a.csr.local;
  Spectrum<T> found{Buffer<T>(rows.rows)};
  T* const m = found.inverse_diagonal.data();
  const Bounds own = sum_over_rows(rows, host.team, [&](std::int64_t i, std::int64_t end) {
    Bounds seen;
    for (; i < end; ++i) {
      m[i] = inverse_diagonal_at(rows, i);
      const double bound = gershgorin_bound(rows, m, i);
      seen = seen + Bounds{bound, bound > tuning::kGoodGershgorinBound ? 1 : 0};
    }
    return seen;
  });
  const Bounds bounds = a.csr.comm().reduce(own);
  found.is_dominant = bounds.poor == 0;
  found.radius = found.is_dominant ? bounds.largest : spectral_radius(a, m, bounds, host);
  return found;
}

TREADLE_INSTANTIATE_FUNCTION(estimate_spectrum);

}  // namespace treadle::detail
