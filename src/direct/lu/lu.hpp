// Sparse LU with pivoting, always in double precision, for W = double or its complex form.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "direct/lu/superlu.hpp"
#include "direct/rank.hpp"
#include "sparse/ordering/column_orders.hpp"

namespace treadle::detail {

/// SuperLU reserves 30 places for each entry, and counts them in 32 bits.
inline constexpr std::int64_t kMostLuEntries = 50'000'000;

/// What can be known of a factorisation before it is paid for.
struct LuPlan {
  Ordering ordering;
  Pivots pivots = Pivots::any_row;
  double bytes = 0;
  double address_space = 0;  ///< that SuperLU reserves, and ends the process if it cannot
  bool indexable = true;
};

enum class IfSingular : std::uint8_t { leave, shift };

template <Scalar W>
class Lu {
 public:
  /// Equilibrates and orders a square matrix with at least one row and up to kMostLuEntries.
  Lu(const Rows<W>& a, const Team& team);

  const LuPlan& plan() const { return plan_; }

  /// Call once, before `solve`. A matrix that is too singular for its factors to solve even a
  /// consistent system may get a small shift of the diagonal, which refinement then takes out.
  /// `epsilon` is that of the type which the entries came in.
  void factor(IfSingular remedy, double epsilon);

  /// To working precision.
  bool is_singular() const { return singular_; }
  /// To within the rounding of the entries.
  Rank rank() const { return rank_; }
  /// False where even the shift fails, as it does if a null vector of A lies in its range.
  bool solves_consistent_systems() const { return solves_consistent_; }
  std::int64_t entries() const { return factors_->entries(); }

  /// Overwrites b with x.
  void solve(std::span<W> b) const;

 private:
  void equilibrate();
  bool scale_by_matching();
  void factor_stably(const std::vector<W>& arbitrary, double epsilon);
  void factor_as_planned();
  bool judge_rank(const std::vector<W>& arbitrary, double epsilon);
  double growth(std::vector<W>& b, Operation operation = Operation::plain) const;

  Csr<W> columns_;                // of the scaled matrix, until it is factored
  std::vector<int> transversal_;  // the diagonal, or what stands in for one with gaps
  std::vector<double> row_scales_;
  std::vector<double> column_scales_;
  LuPlan plan_;
  std::unique_ptr<SuperLu<W>> factors_;
  bool singular_ = false;
  Rank rank_ = Rank::full;
  bool solves_consistent_ = true;
};

}  // namespace treadle::detail
