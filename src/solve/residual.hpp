// Steps on residuals, and their norms, on any space.
#pragma once

#include <cmath>
#include <cstdint>

#include "krylov/space.hpp"
#include "solve/tolerance.hpp"

namespace treadle::detail {
namespace residual_steps {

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
  Real<T> factor;
  constexpr void operator()(std::int64_t i) const { to[i] = factor * from[i]; }
};

/// Returns the squares of both Norms, each norm multiplied by its factor.
template <Scalar T>
struct Squares {
  const T* v;
  const Real<T>* row_weights;
  Norms factors;

  constexpr Sums<2> operator()(std::int64_t i) const {
    return {squared(v[i], factors.plain),
            squared(Wide<T>(v[i]) * double{row_weights[i]}, factors.equilibrated)};
  }
};

}  // namespace residual_steps

/// One pass, and a second where the squares overflow or underflow.
template <class Space, Scalar T>
Norms norms_of(const Space& space, const T* v, const Real<T>* row_weights) {
  const auto squares = [&](Norms factors) {
    return space.total(space.run(residual_steps::Squares<T>{v, row_weights, factors}));
  };
  const auto factor_for = [](double sum) {
    if (std::isinf(sum)) return 0x1p-600;
    return sum < 0x1p-900 ? 0x1p600 : 1.0;
  };
  Sums<2> sums = squares({1, 1});
  const Norms factors{factor_for(sums[0]), factor_for(sums[1])};
  if (factors.plain != 1 || factors.equilibrated != 1) sums = squares(factors);
  return {std::sqrt(sums[0]) / factors.plain, std::sqrt(sums[1]) / factors.equilibrated};
}

}  // namespace treadle::detail
