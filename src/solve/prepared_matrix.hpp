#pragma once

#include <optional>
#include <vector>

#include "solve/row_weights.hpp"
#include "solve/settings.hpp"
#include "sparse/csr/symmetry.hpp"

namespace treadle::detail {

/// A matrix with its properties and weights. They are found first, so a refusal changes no solver.
template <Scalar T>
struct PreparedMatrix {
  /// Collective. Throws Error if `a` is not finite, or does not suit what the options name.
  PreparedMatrix(const DistCsr<T>& a, const SolverOptions& options, const Team& team);

  /// Adds the properties that only the automatic choice needs.
  void forecast(const Team& team);

  /// What the methods see.
  const DistCsr<T>& reduced() const { return eliminated ? *eliminated : given; }

  DistCsr<T> given;
  Properties properties;
  Weights<T> weights;           ///< of the rows, or for least squares of the columns
  Buffer<Real<T>> row_weights;  ///< only for least squares with heavy rows
  std::vector<DirichletRow<T>> dirichlet;
  std::optional<DistCsr<T>> eliminated;  ///< where those rows spoil symmetry or signs
  bool starts_with_factors = false;      ///< of a square matrix, in one process on the host

 private:
  void examine_square(const SolverOptions& options, const Team& team);
  std::optional<Csr<T>> eliminate_if_needed(const StackedRows<T>& square,
                                            const std::optional<Position>& fault,
                                            const Team& team) const;
};

}  // namespace treadle::detail
