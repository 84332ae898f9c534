// L U for factors too sparse for supernodes, by Gilbert and Peierls's method, as in KLU. It goes
// row by row and exchanges columns, which suits compressed rows.
#pragma once

#include <vector>

#include "core/pool.hpp"
#include "direct/factors.hpp"

namespace treadle::detail {

/// A strict triangle in compressed rows, numbered by the steps of the elimination.
template <Scalar W>
struct SparseTriangle {
  Buffer<std::int64_t> offsets;
  std::vector<int> columns;
  std::vector<W> values;
};

template <Scalar W>
class SimplicialLu final : public Factors<W> {
 public:
  /// Rows are eliminated in this order, each with its diagonal entry if that will do.
  SimplicialLu(Buffer<int> order, const FactorCost& cost) : cost_(cost), rows_(std::move(order)) {}

  FactorCost foreseen(Precision, const Team&) const override { return cost_; }
  /// It keeps the last pivots, and so the pattern of the factors, if each of them is still good.
  void compute(const ScaledRows<W>& a, const NumericOptions& options) override;
  void solve(const Block<W>& x, Trans trans, Sweeps sweeps, const Team& team) const override;

  /// For one right-hand side, and steps that share no entry with the others. `work` has room for
  /// as many values.
  void solve_steps(int begin, int end, W* x, std::int64_t stride, Trans trans, W* work) const;

 private:
  class Search;

  bool refactor(const ScaledRows<W>& a, const NumericOptions& options);
  void find_twins();
  void subtract_known_rows(int k, W* x);
  void set_pivot(int step, W pivot);

  FactorCost cost_;
  Buffer<int> rows_;            // of each step's pivot
  Buffer<int> columns_;         // likewise
  Buffer<int> steps_;           // of each column
  std::vector<bool> is_dense_;  // by column
  SparseTriangle<W> lower_;     // L D, each row in an order in which it can be computed
  SparseTriangle<W> upper_;
  Buffer<W> inverse_pivots_;
  /// Whether the next row of U has the rest of this one's columns, so that one loop serves for
  /// both.
  std::vector<std::uint8_t> has_twin_;
  double dense_weight_ = 1;  // of their entries, in the test of a pivot
  bool can_refactor_ = false;
  Pool<W> work_space_;
};

}  // namespace treadle::detail
