// How far a matrix has moved from the one that a hierarchy was computed for.
#pragma once

#include <optional>

#include "core/scalar.hpp"
#include "precond/tuning.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// The energies x' A x of the roughest vectors, which are the unit ones, and of the constants.
struct Energies {
  template <Scalar T>
  static Energies of(const Rows<T>& a, const Team& team);

  /// The factor by which all of them have grown since `old`, if it is about the same for all.
  std::optional<double> growth_since(const Energies& old) const;

  /// Whether single precision can hold the levels.
  bool suit_single() const { return range.most <= tuning::kWidestSingleRange * range.least; }

  Buffer<double> diagonal;  ///< |a(i, i)|
  SizeRange range;          ///< of those
  double constant = 0;      ///< the 1-norm of A times ones, plus a floor for rounding
};

}  // namespace treadle::detail
