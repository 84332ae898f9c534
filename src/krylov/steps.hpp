// Steps that several methods share.
#pragma once

#include <cmath>
#include <cstdint>
#include <tuple>

#include "dist/operator.hpp"
#include "krylov/space.hpp"

namespace treadle::detail {
namespace steps {

/// x = 0
template <Scalar T>
struct Clear {
  T* x;
  constexpr void operator()(std::int64_t i) const { x[i] = T{}; }
};

/// to = factor from, which may be in place
template <Scalar T>
struct Scale {
  T* to;
  const T* from;
  Real<T> factor = 1;
  constexpr void operator()(std::int64_t i) const { to[i] = factor * from[i]; }
};

/// to = m from, for a diagonal m. It may be in place.
template <Scalar T, class Diagonal>
struct ScaleRows {
  T* to;
  const T* from;
  Diagonal m;
  constexpr void operator()(std::int64_t i) const { to[i] = m[i] * from[i]; }
};

/// y += factor x
template <Scalar T, class Factor>
struct Axpy {
  T* y;
  const T* x;
  Factor factor;
  constexpr auto inputs() const { return std::tuple(x); }
  constexpr void operator()(std::int64_t i) const { y[i] += factor * x[i]; }
};

/// With y = A x: y = b - y
template <Scalar T>
struct Residual {
  T* y;
  const T* b;
  constexpr void operator()(std::int64_t i) const { y[i] = b[i] - y[i]; }
};

/// Returns the real part of conj(x) . y
template <Scalar T>
struct RealDot {
  const T* x;
  const T* y;
  constexpr Sums<1> operator()(std::int64_t i) const { return {real_dot(x[i], y[i])}; }
};

/// Returns the real and the imaginary part of conj(x) . y
template <Scalar T>
struct Dot {
  const T* x;
  const T* y;

  constexpr auto inputs() const { return std::tuple(x, y); }
  constexpr Sums<2> operator()(std::int64_t i) const {
    return {real_dot(x[i], y[i]), imag_dot(x[i], y[i])};
  }
};

/// Returns |factor x|^2
template <Scalar T>
struct Square {
  const T* x;
  double factor;

  constexpr auto inputs() const { return std::tuple(x); }
  constexpr Sums<1> operator()(std::int64_t i) const { return {squared(x[i], factor)}; }
};

/// With q = A p: x += unit alpha p and r -= alpha q, returning |factor r|^2
template <Scalar T>
struct Move {
  T* x;
  T* r;
  const T* p;
  const T* q;
  Real<T> alpha;
  Real<T> unit;
  double factor;

  constexpr auto inputs() const { return std::tuple(x, r, p, q); }
  constexpr Sums<1> operator()(std::int64_t i) const {
    x[i] += unit * (alpha * p[i]);
    r[i] -= alpha * q[i];
    return {squared(r[i], factor)};
  }
};

/// x(i) = a pseudorandom number in [-1, 1), which depends only on i and the seed.
template <Scalar T>
struct Randomise {
  T* x;
  std::int64_t seed = 0;

  constexpr void operator()(std::int64_t i) const {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    std::uint64_t bits = ((seed << 32) + i + 1) * kGoldenRatio;
    bits = (bits ^ (bits >> 29)) * kGoldenRatio;
    x[i] = static_cast<Real<T>>(static_cast<std::int32_t>(bits >> 32) * 0x1p-31);
  }
};

}  // namespace steps

/// What to multiply by before squaring, given what the plain squares summed to.
inline double factor_for_squares(double sum) {
  if (std::isinf(sum)) return 0x1p-600;
  return sum < 0x1p-900 ? 0x1p600 : 1.0;
}

/// One pass, and a second where the squares overflow or underflow.
template <class Space, Scalar T>
double norm_of(const Space& space, const T* x) {
  const auto [sum] = space.total(space.run(steps::Square<T>{x, 1}));
  const double factor = factor_for_squares(sum);
  if (factor == 1) return std::sqrt(sum);
  return std::sqrt(space.total(space.run(steps::Square<T>{x, factor}))[0]) / factor;
}

/// y = A x, returning the real part of conj(x) . y
template <class Space, Scalar T>
double apply_and_dot(const Space& space, const Operator<T>& a, const T* x, T* y) {
  const std::optional<Partial<1>> fused = a.apply_dot(x, y);
  return space.total(fused ? *fused : space.run(steps::RealDot<T>{x, y}))[0];
}

/// conj(x) . y
template <class Space, Scalar T>
Wide<T> dot_of(const Space& space, const T* x, const T* y) {
  const auto [real, imag] = space.total(space.run(steps::Dot<T>{x, y}));
  return from_parts<T>(real, imag);
}

}  // namespace treadle::detail
