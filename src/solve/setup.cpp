#include "solve/setup.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "solve/checks.hpp"

namespace treadle::detail {
namespace {

// In exact arithmetic one iteration a row is enough; rounding can make it several.
constexpr std::int64_t kDefaultIterationsPerRow = 10;
constexpr std::int64_t kLeastDefaultIterations = 1000;

template <Scalar T>
Goal goal_for(std::int64_t rows, const SolverOptions& options) {
  return {.tolerance = {.rtol = options.rtol.value_or(kDefaultRtol<T>),
                        .atol = options.atol,
                        .epsilon = std::numeric_limits<Real<T>>::epsilon()},
          .max_iterations = options.max_iterations.value_or(
              std::max(kLeastDefaultIterations, kDefaultIterationsPerRow * rows))};
}

/// A row of zeros gets the greatest weight of any, so that its part of b is not hidden either.
template <Scalar T>
Buffer<Real<T>> weigh_rows(const Rows<T>& a, const Team& team) {
  using R = Real<T>;
  Buffer<R> weights(a.rows);
  const auto zero_rows = sum_over_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    std::int64_t zeros = 0;
    for (; i < end; ++i) {
      R largest = 0;
      for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        largest = std::max(largest, std::abs(a.values[k]));
      }
      weights[i] = largest == 0 ? 0 : finite_inverse(largest);
      zeros += largest == 0 ? 1 : 0;
    }
    return zeros;
  });
  if (zero_rows > 0) {
    std::ranges::replace(weights, R{0}, zero_rows == a.rows ? R{1} : std::ranges::max(weights));
  }
  return weights;
}

}  // namespace

template <Scalar T>
Setup<T>::Setup(const Rows<T>& a, const SolverOptions& options, const Team& team)
    : goal(goal_for<T>(a.rows, options)) {
  check_options(options);
  check_matrix(a, team);

  if (options.method == Method::automatic) {
    choices.emplace_back(kIsComplex<T> ? "Conjugate gradients, because the matrix is Hermitian."
                                       : "Conjugate gradients, because the matrix is symmetric.");
  }
  if (options.preconditioner == Preconditioner::automatic) {
    choices.emplace_back("Jacobi, because it evens out the rows at almost no cost.");
  } else {
    preconditioner = options.preconditioner;
  }

  scaling = preconditioner == Preconditioner::jacobi ? DiagonalScaling<T>::jacobi(a, team)
                                                     : DiagonalScaling<T>::identity(a, team);
  row_weights = weigh_rows(a, team);
}

#define TREADLE_INSTANTIATE(T) template struct Setup<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
