#include "precond/jacobi.hpp"

#include <cmath>

#include "sparse/symmetry.hpp"

namespace treadle::detail {
namespace {

/// Of the diagonal entries that are not zero.
template <class R>
struct Extremes {
  R least_size = std::numeric_limits<R>::max();
  R largest = 0;  // by size, with its sign

  friend Extremes operator+(const Extremes& a, const Extremes& b) {
    return {std::min(a.least_size, b.least_size),
            std::abs(a.largest) < std::abs(b.largest) ? b.largest : a.largest};
  }
};

/// Also hands each diagonal entry to `keep(row, entry)`.
template <Scalar T, class Keep>
Extremes<Real<T>> diagonal_extremes(const Rows<T>& a, const Team& team, const Keep& keep) {
  using Found = Extremes<Real<T>>;
  const Found all = sum_over_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    Found found;
    for (; i < end; ++i) {
      const Real<T> entry = std::real(value_at(a, i, i));
      keep(i, entry);
      if (entry != 0) found = found + Found{std::abs(entry), entry};
    }
    return found;
  });
  return all.largest == 0 ? Found{1, 1} : all;
}

}  // namespace

template <Scalar T>
DiagonalScaling<T> DiagonalScaling<T>::jacobi(const Rows<T>& a, const Team& team) {
  using R = Real<T>;
  Buffer<R> factors(a.rows);
  const auto extremes =
      diagonal_extremes(a, team, [&](std::int64_t i, R entry) { factors[i] = entry; });
  const auto factor_for = [largest = extremes.largest](R entry) {
    return std::copysign(finite_inverse(std::abs(entry == 0 ? largest : entry)), largest);
  };

  DiagonalScaling scaling;
  if (extremes.least_size == std::abs(extremes.largest)) {
    scaling.uniform_ = {factor_for(extremes.largest)};
  } else {
    for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i) factors[i] = factor_for(factors[i]);
    });
    scaling.factors_ = std::move(factors);
  }
  return scaling;
}

template <Scalar T>
DiagonalScaling<T> DiagonalScaling<T>::identity(const Rows<T>& a, const Team& team) {
  using R = Real<T>;
  const auto extremes = diagonal_extremes(a, team, [](std::int64_t, R) {});
  const R size = std::ldexp(R{1}, std::ilogb(extremes.least_size));
  DiagonalScaling scaling;
  scaling.uniform_ = {std::copysign(finite_inverse(size), extremes.largest)};
  return scaling;
}

#define TREADLE_INSTANTIATE(T) template class DiagonalScaling<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
