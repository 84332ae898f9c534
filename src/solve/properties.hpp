// What the choice of a method rests on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "direct/cost.hpp"
#include "solve/tuning.hpp"
#include "sparse/csr/row_statistics.hpp"

namespace treadle::detail {

struct Forecast {
  double analysis;  ///< its cycles
  FactorCost factors = {};
  SaddleSample saddle = {};      ///< of a saddle point
  bool is_upwinded = false;      ///< so that ILU(0) can follow the flow
  bool has_many_leaves = false;  ///< as a network does, and no mesh
};

/// Of the whole matrix that the methods see, which has its Dirichlet rows eliminated. They are the
/// same on every rank, and so is every choice.
struct Properties {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t nonzeros = 0;
  int ranks = 1;
  bool on_device = false;
  bool complex = false;
  bool has_entries = true;  ///< or else it is the caller's operator
  bool has_adjoint = true;
  bool hermitian = false;
  bool symmetric = false;    ///< or Hermitian
  RowStatistics statistics;  ///< of a square matrix with entries
  double skew_share = 0;
  double opposing_share = 0;
  std::int64_t dirichlet_rows = 0;
  bool is_reduced = false;  ///< whether those had to be eliminated
  /// How many of them that has made positive, less those that it has made negative.
  std::int64_t rows_made_positive = 0;
  double row_ratio = 1;       ///< the largest row over a typical one
  double product_cycles = 0;  ///< on one core, roughly
  /// For the automatic choice, in one process.
  std::optional<Forecast> forecast = std::nullopt;

  bool is_square() const { return rows == cols; }
  bool is_tall() const { return rows > cols; }
  bool is_wide() const { return rows < cols; }
  bool may_be_definite() const { return hermitian && statistics.has_one_sign(); }
  /// The constants are a null vector on both sides, so b must sum to zero.
  bool is_neumann() const {
    return hermitian && statistics.rows_cancel && statistics.coupled.all() > 0;
  }

  bool has_heavy_rows() const { return row_ratio >= tuning::kHeavyRows; }

  /// The rows of K in [K G; H C] (see precond/schur/saddle_split.hpp), and the others.
  std::int64_t unknowns() const {
    return statistics.coupled.with(statistics.sign()) + statistics.lone.with(statistics.sign());
  }
  std::int64_t constraints() const { return rows - unknowns(); }
  /// More constraints with a zero diagonal than unknowns would make it singular.
  bool is_saddle_point() const {
    return !statistics.has_one_sign() && statistics.coupled.zero <= unknowns();
  }

  /// Whether the same methods suit both.
  bool is_like(const Properties& other) const;

  /// `refined` is whether x is judged by its error, and not by the residual.
  std::vector<std::string> in_words(bool refined) const;
};

}  // namespace treadle::detail
