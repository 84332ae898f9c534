// What every numeric factorisation offers: L D U, permuted, of a square matrix that has been
// scaled.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/supervision.hpp"
#include "direct/cost.hpp"
#include "direct/dense/block.hpp"
#include "direct/pivoting.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// R A C, for diagonal R and C. W is double, or its complex form.
template <Scalar W>
struct ScaledRows : Rows<W> {
  const double* row_scales;
  const double* column_scales;

  W scaled(std::int64_t row, std::int64_t k) const {
    return this->values[k] * row_scales[row] * column_scales[this->columns[k]];
  }
};

/// The team for the light passes over a matrix that come before a factorisation. Those of a small
/// one would only move it to another core's cache.
inline Team team_for_passes(const Pattern& a, const Team& team) {
  return a.nonzeros() < tuning::kLeastThreadedEntries ? Team(1) : team;
}

/// Of the stored factors. Those without supernodes are always `wide`.
enum class Precision : std::uint8_t { wide, single };

struct NumericOptions {
  Team team;
  Precision precision = Precision::wide;
  Pivoting pivoting;
  /// Gets the bytes that are wanted beyond those foreseen, or given back, and may throw.
  std::function<void(double)> on_growth = [](double) {};
  /// Gets the share of the work that is done, on the calling thread, and may throw.
  std::function<void(double)> on_progress = nullptr;

  /// Reports progress, and throws if the work is to end.
  void look_in(double share) const {
    Supervision::checkpoint();
    if (on_progress) on_progress(share);
  }
  void look_in_at_row(int row, std::int64_t rows) const {
    if ((row + 1) % tuning::kCheckpointRows == 0) look_in(row / static_cast<double>(rows));
  }
};

/// An entry of D. A 2 x 2 pivot gives two with its determinant, which are its eigenvalues if it is
/// Hermitian. Zero marks a null pivot, for which solves use 1.
template <Scalar W>
struct Pivot {
  W value;
  int row;
  int column;
};

/// `forward` is inv(L D), and `backward` inv(U). Those alone are only for a definite matrix.
enum class Sweeps : std::uint8_t { both, forward, backward };

template <Scalar W>
class Factors {
 public:
  Factors(const Factors&) = delete;
  Factors& operator=(const Factors&) = delete;
  virtual ~Factors() = default;

  /// Before anything large is allocated, and if all pivots come from the diagonal.
  virtual FactorCost foreseen(Precision precision, const Team& team) const = 0;

  /// For any values with the pattern that was analysed. Throws BadPivot or TooMuchFill, and is then
  /// of no use until the next call.
  virtual void compute(const ScaledRows<W>& a, const NumericOptions& options) = 0;

  /// In place, where each row of x is a right-hand side, and its columns have no gaps.
  virtual void solve(const Block<W>& x, Trans trans, Sweeps sweeps, const Team& team) const = 0;

  /// By selected inversion. Returns false if these factors do not allow that.
  virtual bool invert_diagonal(W* /*diagonal*/, const Team& /*team*/) const { return false; }

  /// Others with the same analysis, yet to be computed; or null if it cannot be shared.
  virtual std::unique_ptr<Factors> sibling() const { return nullptr; }

  std::span<const Pivot<W>> pivots() const { return pivots_; }

 protected:
  Factors() = default;

  Buffer<Pivot<W>> pivots_;
};

/// For factors without supernodes, which keep an index with each entry.
template <Scalar W>
FactorCost simplicial_cost(double rows, double entries, double operations) {
  return {entries, operations,
          tuning::kSimplicialCycles.of(entries, rows) + operations / tuning::kScalarFlopsPerCycle,
          entries * (sizeof(W) + sizeof(int)) + rows * (sizeof(Pivot<W>) + 2 * sizeof(W) + 24)};
}

template <Scalar W>
using AnyFactors = std::unique_ptr<Factors<W>>;

}  // namespace treadle::detail
