// A square matrix, scaled and factored. It starts in the quickest way that may do, checks what
// comes out, and goes on to surer ways where it must.
#pragma once

#include <atomic>
#include <optional>

#include <treadle/direct/factorization.hpp>

#include "core/pool.hpp"
#include "direct/cost.hpp"
#include "direct/probe.hpp"
#include "direct/scaling.hpp"
#include "direct/structure.hpp"

namespace treadle::detail {

struct DecompositionOptions {
  Team team;
  Blueprint blueprint;
  /// By default single where that pays and refinement makes up for it, and otherwise wide.
  std::optional<Precision> precision = std::nullopt;
  Limits limits = {};
  double epsilon = kEpsilon<double>;  ///< of the type that the entries came in
  std::function<void(double)> on_progress = nullptr;

  // For a definite matrix.
  int sign = 1;
  IfNegligible remedy = IfNegligible::refuse;
};

/// W is double, or its complex form.
template <Scalar W>
class Decomposition {
 public:
  /// Analyses a matrix of finite entries, in memory of about its own size.
  Decomposition(const Rows<W>& a, DecompositionOptions options);
  /// In wide precision, with the analysis of another where that has the `structure`.
  Decomposition(const Rows<W>& a, const Decomposition& like, Structure structure);

  /// With the solves of the limits. The threads' work space is left out, so that no choice or
  /// report depends on their number.
  FactorCost cost() const { return cost_as(precision_); }
  Precision precision() const { return precision_; }
  Symmetry symmetry() const { return blueprint_.symmetry; }

  bool is_one_tree() const { return factors_->sibling() != nullptr; }
  bool has_pattern_of(const Pattern& a) const;

  /// For any values with that pattern. Throws Declined, or for a definite matrix
  /// NotPositiveDefinite; there are then no factors until the next call.
  void factor(const Rows<W>& a);
  /// The same, with stricter pivoting if the factors need that to be accurate.
  void factor_accurately(const Rows<W>& a);
  /// Without refinement, as a determinant or an inverse must do.
  bool is_accurate(const Rows<W>& a) const {
    return precision_ == Precision::wide && (a.rows == 0 || symmetry() == Symmetry::definite ||
                                             !rank_.is_regular() || probe(a).is_accurate());
  }

  /// From the next factorisation on.
  void keep_wide() { options_.precision = Precision::wide; }

  /// For vectors that lie one after another. b may be x. One sweep alone solves with G or with G',
  /// where A = G G' is definite.
  template <Scalar T>
  void solve(const T* b, T* x, std::int64_t vectors, Operation operation = Operation::plain,
             Sweeps sweeps = Sweeps::both) const;

  const RankFinding& rank() const { return rank_; }
  /// One that depends on others, unless the matrix is regular.
  std::optional<std::int64_t> singular_row() const;
  /// A singular matrix has factors that serve for this unless, say, it is nilpotent.
  bool solves_consistent_systems(const Rows<W>& a) const {
    return probe(a).solves_consistent_systems();
  }

  /// Of a Hermitian matrix.
  Inertia inertia() const;
  /// As accurate as the precision.
  LogDeterminant<W> log_determinant() const;
  /// Returns false unless the factors are wide, and one tree.
  bool invert_diagonal(W* diagonal) const;

 private:
  bool is_mixed() const { return precision_ == Precision::single && !options_.precision; }
  void analyse(const Rows<W>& a);
  void choose_precision();
  FactorCost cost_as(Precision precision) const;
  void scale(const Rows<W>& a);
  bool take_matching_if_it_helps(const Rows<W>& a);
  bool attempt(const Rows<W>& a);
  bool accept(const Rows<W>& a);
  void compute(const Rows<W>& a);
  void grow(double bytes);
  void give_back_growth();
  void widen();
  Probe<W> probe(const Rows<W>& a) const { return {*factors_, scaling_.of(a), options_.team}; }
  [[noreturn]] void refuse(const Rows<W>& a, int row, double pivot) const;

  DecompositionOptions options_;
  Buffer<std::int64_t> offsets_;  // of the pattern
  Buffer<std::int32_t> columns_;

  // The way that is taken, which new values set out from.
  Blueprint blueprint_;
  std::optional<Matching> matching_;
  bool is_matched_ = false;           // with the values at hand
  bool keeps_column_scales_ = false;  // of the last values
  Precision precision_ = Precision::wide;
  Pivoting pivoting_;
  bool only_single_fits_ = false;
  bool is_short_of_room_ = false;  // for the work space of more threads than one

  Scaling scaling_;
  AnyFactors<W> factors_;
  std::optional<Team> admitted_;  // once the memory has been found to be there, with this team
  double foreseen_bytes_ = 0;
  std::atomic<double> growth_ = 0;
  std::atomic<double> checked_growth_ = 0;
  RankFinding rank_;
  Pool<W> work_space_;
};

}  // namespace treadle::detail
