#include "direct/cholesky/factor.hpp"

#include <algorithm>
#include <cmath>

#include "direct/cholesky/not_definite.hpp"
#include "direct/cholesky/simplicial.hpp"
#include "direct/cholesky/supernodal.hpp"
#include "direct/tuning.hpp"

namespace treadle::detail {

template <Scalar T>
std::unique_ptr<Factor<T>> Factor<T>::make(std::shared_ptr<const Analysis> analysis) {
  if (std::holds_alternative<SimplicialPattern>(analysis->symbolic)) {
    return std::make_unique<SimplicialFactor<T>>(std::move(analysis));
  }
  return std::make_unique<SupernodalFactor<T>>(std::move(analysis));
}

template <Scalar T>
void Factor<T>::compute(const Rows<T>& a, const FactorOptions& options, const Team& team) try {
  const SmallestPivot smallest = factorise(a, options, team);
  // Rounding errors from all n rows can accumulate in a pivot that should be zero.
  const double epsilon = std::max(kEpsilon<T>, options.rounding);
  const double suspect = std::max(
      std::sqrt(epsilon), tuning::kZeroEigenvalueEpsilons * epsilon * static_cast<double>(a.rows));
  if (options.remedy == IfNegligible::restore || smallest.ratio >= std::min(suspect, 1.0)) return;
  const int row = analysis_->order[smallest.column];
  if (is_numerically_singular(a, row, epsilon, team)) {
    throw BadPivot(smallest.column, smallest.ratio * std::abs(value_at(a, row, row)));
  }
} catch (const BadPivot& bad) {
  check_diagonal(a, options.sign);
  refuse_pivot("pivot", analysis_->order[bad.column], options.sign * bad.pivot, options.sign);
}

/// One step of inverse iteration: whether x = inv(A) e_row has x' A x <= O(epsilon) x' diag(A) x.
template <Scalar T>
bool Factor<T>::is_numerically_singular(const Rows<T>& a, int row, double epsilon,
                                        const Team& team) const {
  const auto root = [&](std::int64_t i) { return std::sqrt(std::abs(value_at(a, i, i))); };
  Buffer<T> x(a.rows, T{});
  x[row] = root(row);
  solve(x.data(), x.data(), 1, team);
  double weight = 0;
  for (std::int64_t i = 0; i < a.rows; ++i) weight += std::norm(Wide<T>(x[i] * root(i)));
  return !(std::real(x[row]) * root(row) > tuning::kZeroEigenvalueEpsilons * epsilon * weight);
}

TREADLE_INSTANTIATE_CLASS(Factor);

}  // namespace treadle::detail
