#pragma once

#include <optional>

#include <treadle/solve/solver.hpp>

#include "solve/boundary.hpp"
#include "solve/facts.hpp"
#include "solve/row_weights.hpp"
#include "sparse/csr/symmetry.hpp"

namespace treadle::detail {

/// All that is found out about a matrix before anything is kept, so that a refusal changes nothing.
template <Scalar T>
struct Examination {
  /// Collective. Borrows `a`. Throws Error if it is not finite, or does not suit what the options
  /// name.
  Examination(const Rows<T>& a, Portion of_a, const SolverOptions& options, const Team& team);

  /// What the methods see.
  Rows<T> rows() const { return condensed ? first_rows(rows_of(*condensed), given.rows) : given; }

  Rows<T> given;
  Portion portion;
  bool is_to_refine;  ///< see Goal
  Facts facts;
  Weights<T> weights;           ///< of the rows, or for least squares of the columns
  Buffer<Real<T>> row_weights;  ///< only for least squares with heavy rows
  Boundary<T> boundary;
  std::optional<Csr<T>> condensed;  ///< where the boundary spoils symmetry or signs

 private:
  void examine_square(const SolverOptions& options, const Team& team);
  std::optional<Position> condense_if_needed(const Rows<T>& square, bool allowed, const Team& team);
};

}  // namespace treadle::detail
