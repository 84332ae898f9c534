// What one pass over a square matrix tells about how to solve with it.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "core/scalar.hpp"
#include "sparse/csr/stacked_rows.hpp"

namespace treadle::detail {

/// The sign of the real part of a diagonal entry: 1, -1 or 0.
template <Scalar T>
int sign_of(T diagonal) {
  return (std::real(diagonal) > 0 ? 1 : 0) - (std::real(diagonal) < 0 ? 1 : 0);
}

/// Whether a row of this size sums to zero, but for the rounding of its assembly.
template <Scalar T>
bool cancels(Wide<T> sum, double size, std::int64_t length) {
  constexpr std::int64_t kMostRoundings = 8;
  return std::abs(sum) <= kEpsilon<T> * std::min(length, kMostRoundings) * size;
}

struct RowCount {
  std::int64_t positive = 0;
  std::int64_t negative = 0;
  std::int64_t zero = 0;

  std::int64_t all() const { return positive + negative + zero; }
  std::int64_t with(int sign) const { return sign > 0 ? positive : negative; }
};

struct RowStatistics {
  RowCount coupled;  ///< rows with a value off the diagonal, by the sign of their diagonal
  RowCount lone;     ///< the others
  /// Sums over the coupled rows of e and e^2, where the excess e is |row sum| / |diagonal|, up
  /// to 1.
  double excess = 0;
  double squared_excess = 0;
  double deficit = 0;       ///< the part of `excess` from sums whose sign is not the diagonal's
  bool rows_cancel = true;  ///< each sums to zero but for rounding, as in a Neumann problem
  bool finite = true;

  /// The commoner sign of the diagonal.
  int sign() const {
    const RowCount& rows = coupled.positive + coupled.negative > 0 ? coupled : lone;
    return rows.negative > rows.positive ? -1 : 1;
  }
  /// Whether the diagonal is that of a definite or semidefinite matrix.
  bool has_one_sign() const { return coupled.with(sign()) == coupled.all(); }

  /// Whether the rows fall short of a balance, as a wave's do. Such a matrix is not definite.
  bool has_negative_mass() const { return !rows_cancel && deficit > 0.75 * excess; }

  /// A guess at the least eigenvalue of D^-1 A, if A is like diffusion. An excess in every row is a
  /// mass term, and is that eigenvalue. One in a share f of the rows is a boundary about 1 / f rows
  /// away from the rest, and the eigenvalue is f times the mean excess.
  double least_eigenvalue() const;

  friend RowStatistics operator+(const RowStatistics& a, const RowStatistics& b);
};

template <Scalar T>
RowStatistics row_statistics(const Rows<T>& a, const Team& team);

/// A times a vector of ones.
template <Scalar T>
std::vector<T> row_sums(const Rows<T>& rows, const Team& team) {
  std::vector<T> sums(rows.rows);
  for_rows(rows, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      sums[i] =
          std::accumulate(rows.values + rows.offsets[i], rows.values + rows.offsets[i + 1], T{});
    }
  });
  return sums;
}

/// From a sample of the rows: how large the skew part of A is beside the Hermitian part, off the
/// diagonal. It is small where diffusion outweighs convection.
template <Scalar T>
double skew_share(const StackedRows<T>& a);

/// From the same sample: how much of the couplings has the sign of the diagonal. Diffusion has
/// none, and solids and shells have a third or more.
template <Scalar T>
double opposing_share(const Rows<T>& a);

/// Of a saddle point [K G; H C], whose K has the rows with a diagonal of this `sign`.
struct SaddleSample {
  bool has_diagonal_leading_block = true;
  double complement_terms = 0;  ///< in H G
};

template <Scalar T>
SaddleSample sample_saddle_point(const Rows<T>& a, int sign);

}  // namespace treadle::detail
