// The passes over vectors that a solve makes between the cycles of its methods.
#pragma once

#include <cstdint>
#include <tuple>
#include <variant>

#include "krylov/steps.hpp"
#include "solve/dirichlet.hpp"

namespace treadle::detail {

namespace steps {

/// to = weights from / unit
template <Scalar T>
struct Weigh {
  T* to;
  const T* from;
  const Real<T>* weights;
  double unit;

  constexpr void operator()(std::int64_t i) const {
    to[i] = static_cast<T>(Wide<T>(from[i]) * double{weights[i]} / unit);
  }
};

/// Returns the squares of the plain and the weighted norm, each multiplied by its factor.
template <Scalar T>
struct BothSquares {
  const T* v;
  const Real<T>* weights;
  Sums<2> factors;

  constexpr auto inputs() const { return std::tuple(v, weights); }
  constexpr Sums<2> operator()(std::int64_t i) const {
    return {squared(v[i], factors[0]), squared(Wide<T>(v[i]) * double{weights[i]}, factors[1])};
  }
};

/// Returns the real and the imaginary part of share v
template <Scalar T>
struct Mean {
  const T* v;
  double share;

  constexpr Sums<2> operator()(std::int64_t i) const {
    return {share * std::real(v[i]), share * std::imag(v[i])};
  }
};

/// r -= amount
template <Scalar T>
struct Shift {
  T* r;
  T amount;
  constexpr void operator()(std::int64_t i) const { r[i] -= amount; }
};

/// to = from / (weights factor), or 0 where a weight is 0
template <Scalar T>
struct Unweigh {
  T* to;
  const T* from;
  const Real<T>* weights;
  Real<T> factor = 1;
  constexpr void operator()(std::int64_t i) const {
    to[i] = weights[i] > 0 ? from[i] / (weights[i] * factor) : T{};
  }
};

/// For each of `count` Dirichlet rows: x = b / its diagonal, or 0 without a b
template <Scalar T>
struct SetDirichlet {
  const DirichletRow<T>* rows;
  std::int64_t count;
  const T* b;
  T* x;
  constexpr void operator()(std::int64_t k) const {
    const std::int64_t i = rows[k].index;
    x[i] = b != nullptr ? b[i] / rows[k].diagonal : T{};
  }
};

}  // namespace steps

template <Scalar T>
using AnyStep =
    std::variant<steps::Clear<T>, steps::Scale<T>, steps::ScaleRows<T, const Real<T>*>,
                 steps::Residual<T>, steps::Square<T>, steps::Weigh<T>, steps::BothSquares<T>,
                 steps::Mean<T>, steps::Shift<T>, steps::Unweigh<T>, steps::SetDirichlet<T>>;

}  // namespace treadle::detail
