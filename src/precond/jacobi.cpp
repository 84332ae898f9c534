#include "precond/jacobi.hpp"

#include <cmath>
#include "dist/column_weights.hpp"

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
Extremes<Real<T>> diagonal_extremes(const Rows<T>& a, const Communicator& comm, const Team& team,
                                    const Keep& keep) {
  using Found = Extremes<Real<T>>;
  const Found own = sum_over_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    Found found;
    for (; i < end; ++i) {
      const Real<T> entry = std::real(value_at(a, i, i));
      keep(i, entry);
      if (entry != 0) found = found + Found{std::abs(entry), entry};
    }
    return found;
  });
  const Found all = comm.reduce(own);
  if (all.largest != 0) return all;
  Real<T> size = 0;
  for (const T value : std::span(a.values, a.nonzeros())) size = std::max(size, std::abs(value));
  size = static_cast<Real<T>>(comm.max(size));
  return size == 0 ? Found{1, 1} : Found{size, size};
}

}  // namespace

template <Scalar T>
DiagonalFactors<Real<T>> jacobi_factors(const DistCsr<T>& a, const Team& team) {
  using R = Real<T>;
  Buffer<R> factors(a.local.rows);
  const auto extremes = diagonal_extremes(a.local, a.comm(), team,
                                          [&](std::int64_t i, R entry) { factors[i] = entry; });
  const auto factor_for = [largest = extremes.largest](R entry) {
    return std::copysign(finite_inverse(std::abs(entry == 0 ? largest : entry)), largest);
  };

  if (extremes.least_size == std::abs(extremes.largest))
    return {.uniform = factor_for(extremes.largest)};
  for_rows(a.local, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) factors[i] = factor_for(factors[i]);
  });
  return {std::move(factors)};
}

template <Scalar T>
DiagonalFactors<Real<T>> identity_factors(const DistCsr<T>& a, const Team& team) {
  using R = Real<T>;
  const auto extremes = diagonal_extremes(a.local, a.comm(), team, [](std::int64_t, R) {});
  const R size = std::copysign(power_of_two_below<R>(extremes.least_size), extremes.largest);
  return {.uniform = 1 / size};
}

template <Scalar T>
DiagonalFactors<Real<T>> normal_factors(const DistCsr<T>& a, const PrecondOptions<T>& options) {
  using R = Real<T>;
  Buffer<R> factors =
      a.is_square() ? weigh_columns(a).each : copy_of<R>(options.column_weights, Team(1));
  const double largest = std::sqrt(double{std::numeric_limits<R>::max()});
  for (R& factor : factors)
    factor = static_cast<R>(std::min(squared(factor, options.scale), largest));
  return {std::move(factors)};
}

template <Scalar T>
Buffer<T> inverse_diagonal(const Rows<T>& a, const Team& team) {
  Buffer<T> inverses(a.rows);
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) inverses[i] = inverse_diagonal_at(a, i);
  });
  return inverses;
}

TREADLE_INSTANTIATE_FUNCTION(jacobi_factors);
TREADLE_INSTANTIATE_FUNCTION(identity_factors);
TREADLE_INSTANTIATE_FUNCTION(normal_factors);
TREADLE_INSTANTIATE_FUNCTION(inverse_diagonal);

}  // namespace treadle::detail
