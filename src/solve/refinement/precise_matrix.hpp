// The caller's own matrix on the host, as refinement needs it to judge an x.
#pragma once

#include <vector>

#include "dist/components.hpp"
#include "solve/properties.hpp"

namespace treadle::detail {

template <Scalar T>
struct PreciseMatrix {
  /// Collective.
  PreciseMatrix(const DistCsr<T>& matrix, const Properties& properties, const Team& threads);

  /// Collective. The row with the largest norm in each floating part, in the natural numbering.
  std::vector<std::int64_t> grounds() const;

  DistCsr<T> csr;
  Team team;
  Components parts;
  Buffer<double> row_norms;        ///< the sums of |a(i, j)|
  std::vector<double> part_norms;  ///< the largest of those in each part

  /// By part: whether it is Hermitian and its rows sum to zero, so that the constants are a null
  /// vector on both sides.
  std::vector<bool> floating;
  bool has_floating = false;  ///< on any rank

  /// Whether it is diffusion with no weak link and no weak ground. Such a matrix is close to an
  /// irreducibly diagonally dominant one, and has no lone tiny eigenvalue.
  bool is_plain_diffusion = false;

  /// Whether some diagonal entry is dwarfed by its row, with no symmetry to explain it, as where
  /// neighbouring columns come in very different units.
  bool has_unlike_columns = false;

  // Only for least squares.
  Csr<T> adjoint;  ///< of this rank's rows
  Buffer<double> column_norms;
};

}  // namespace treadle::detail
