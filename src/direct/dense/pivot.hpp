// When a pivot of a Cholesky factorisation counts as positive.
#pragma once

#include <cmath>
#include <exception>

#include "core/scalar.hpp"
#include "direct/tuning.hpp"

namespace treadle::detail {

struct BadPivot : std::exception {
  BadPivot(int failed_column, double failed_pivot) : column(failed_column), pivot(failed_pivot) {}

  int column;
  double pivot;
};

/// The column j with the smallest ratio of its pivot to A(j, j).
struct SmallestPivot {
  int column = 0;
  double ratio = 1;

  void include(int other_column, double pivot, double entry) {
    if (pivot < ratio * entry) *this = {other_column, pivot / entry};
  }
};

/// What to do with a pivot that is zero to within the rounding of A(j, j).
enum class IfNegligible : std::uint8_t {
  refuse,
  restore,  ///< use A(j, j), which solves the consistent systems of a semidefinite matrix
};

/// Returns the pivot to use, where `entry` is the original A(j, j). Throws BadPivot.
template <std::floating_point R>
R checked_pivot(R pivot, R entry, int column, IfNegligible remedy) {
  const double epsilons = remedy == IfNegligible::refuse ? tuning::kZeroPivotEpsilons
                                                         : tuning::kSemidefinitePivotEpsilons;
  const double negligible = epsilons * kEpsilon<R> * std::abs(entry);
  if (pivot > negligible) return pivot;
  if (remedy == IfNegligible::restore && pivot >= -negligible) return entry > 0 ? entry : 1;
  throw BadPivot(column, pivot);
}

}  // namespace treadle::detail
