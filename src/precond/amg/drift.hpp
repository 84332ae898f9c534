// How far a matrix has moved from the one that a hierarchy was computed for.
#pragma once

#include <optional>

#include "core/scalar.hpp"
#include "dist/dist_csr.hpp"
#include "precond/tuning.hpp"

namespace treadle::detail {

/// The energies x' A x of the roughest vectors, which are the unit ones, and of the constants.
/// Both calls are collective.
struct Energies {
  template <Scalar T>
  static Energies of(const DistCsr<T>& matrix, const Team& team);

  /// The factor by which all of them have grown since `old`, if it is about the same for all.
  std::optional<double> growth_since(const Energies& old, const Communicator& comm) const;

  /// Whether single precision can hold the levels.
  bool suit_single() const { return range.most <= tuning::kWidestSingleRange * range.least; }

  Buffer<double> diagonal;  ///< this rank's |a(i, i)|
  SizeRange range;          ///< of all ranks'
  double constant = 0;      ///< the 1-norm of A times ones, plus a floor for rounding
};

}  // namespace treadle::detail
