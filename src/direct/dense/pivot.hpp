// When a pivot of a Cholesky factorisation counts as positive.
#pragma once

#include <cmath>
#include <exception>

#include "core/scalar.hpp"

namespace treadle::detail {

struct BadPivot : std::exception {
  BadPivot(int failed_column, double failed_pivot) : column(failed_column), pivot(failed_pivot) {}

  int column;
  double pivot;
};

/// The pivot that is the least share of its diagonal entry.
struct WeakestPivot {
  int column = 0;
  double share = 1;

  void include(int other_column, double pivot, double entry) {
    if (pivot < share * entry) *this = {other_column, pivot / entry};
  }
};

/// What becomes of a pivot that is lost in the rounding of the diagonal entry it came from.
enum class IfNegligible : std::uint8_t {
  refuse,
  restore,  ///< to that entry, which solves the consistent systems of a semidefinite matrix
};

/// The pivot to go on with, given what elimination has left of a diagonal entry. Throws BadPivot.
template <std::floating_point R>
R accepted_pivot(R pivot, R entry, int column, IfNegligible remedy) {
  constexpr double kOwnRounding = 8 * kEpsilon<R>;
  // The errors of the whole elimination gather in the pivots that should be zero.
  constexpr double kGatheredRounding = 5e4 * kEpsilon<R>;
  const double negligible =
      (remedy == IfNegligible::refuse ? kOwnRounding : kGatheredRounding) * std::abs(entry);
  if (pivot > negligible) return pivot;
  if (remedy == IfNegligible::restore && pivot >= -negligible) return entry > 0 ? entry : 1;
  throw BadPivot(column, pivot);
}

}  // namespace treadle::detail
