// Which pivots a factorisation takes, for a matrix that is scaled to entries of about 1.
#pragma once

#include <cmath>
#include <cstdint>
#include <exception>

#include "core/scalar.hpp"
#include "direct/rank.hpp"
#include "direct/symmetry.hpp"
#include "direct/tuning.hpp"

namespace treadle::detail {

struct Pivoting {
  /// No entry of L may exceed its inverse.
  double threshold = tuning::kPivotThreshold;
  IfNegligible remedy = IfNegligible::refuse;
  /// A smaller pivot throws BadPivot, since the precision of the factors will not do.
  double least = 0;
  /// Whether to throw TooMuchFill once pivots off the diagonal make the factors far too large.
  bool limits_fill = false;
  /// Up to this size the entries of dense rows count in full, see kDenseRowWeight.
  double heeded_size = 0;
};

struct BadPivot : std::exception {
  BadPivot(int failed_row, double failed_pivot) : row(failed_row), pivot(failed_pivot) {}

  int row;
  double pivot;
};

struct TooMuchFill : std::exception {};

/// Returns the pivot to use in a definite matrix, whose A(j, j) was `entry`. Throws BadPivot.
template <std::floating_point R>
R checked_pivot(R pivot, R entry, int row, IfNegligible remedy) {
  if (pivot > tuning::kZeroPivotEpsilons * kEpsilon<R> * std::abs(entry)) return pivot;
  if (remedy == IfNegligible::restore) return entry > 0 ? entry : 1;
  throw BadPivot(row, pivot);
}

/// 1 / pivot, for one that is neither tiny nor huge.
template <Scalar T>
T reciprocal(T pivot) {
  if constexpr (kIsComplex<T>) return T(std::conj(Wide<T>(pivot)) * (1 / squared(pivot)));
  return Real<T>{1} / pivot;
}

/// The 2 x 2 pivot [first, mirrored(off); off, second], in double precision.
template <Scalar W>
struct PairPivot {
  W first;
  W off;
  W second;
  Symmetry symmetry;

  W determinant() const { return times(first, second) - times(off, mirrored(off, symmetry)); }
  PairPivot inverse() const {
    const W scale = reciprocal(determinant());
    return {times(second, scale), -times(off, scale), times(first, scale), symmetry};
  }
};

}  // namespace treadle::detail
