#include "solve/setup.hpp"

#include <algorithm>
#include <limits>

#include "solve/checks.hpp"
#include "solve/row_weights.hpp"
#include "sparse/assemble.hpp"

namespace treadle::detail {
namespace {

// In exact arithmetic one iteration a row is enough; rounding can make it dozens, which only a
// small matrix can afford.
constexpr std::int64_t kDefaultIterationsPerRow = 10;
constexpr std::int64_t kLeastDefaultIterations = 100'000;

template <Scalar T>
Goal goal_for(std::int64_t rows, const SolverOptions& options) {
  return {.tolerance = {.rtol = options.rtol.value_or(kDefaultRtol<T>),
                        .atol = options.atol,
                        .epsilon = std::numeric_limits<Real<T>>::epsilon()},
          .max_iterations = options.max_iterations.value_or(
              std::max(kLeastDefaultIterations, kDefaultIterationsPerRow * rows))};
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
  if constexpr (kIsSingle<T>) entries = copy_of(a, team);
}

#define TREADLE_INSTANTIATE(T) template struct Setup<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
