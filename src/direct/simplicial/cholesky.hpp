// Cholesky as L D L', for a factor too sparse for supernodes.
#pragma once

#include "core/pool.hpp"
#include "direct/factors.hpp"
#include "direct/symbolic/elimination.hpp"

namespace treadle::detail {

template <Scalar W>
class SimplicialCholesky final : public Factors<W> {
 public:
  SimplicialCholesky(const Elimination& tree, CholeskyOrdering ordering);

  FactorCost foreseen(Precision, const Team&) const override { return cost_; }
  void compute(const ScaledRows<W>& a, const NumericOptions& options) override;
  void solve(const Block<W>& x, Trans trans, Sweeps sweeps, const Team& team) const override;

 private:
  template <int kVectors>
  void solve_batch(const Block<W>& x, Trans trans, Sweeps sweeps) const;

  FactorCost cost_;
  Buffer<int> order_;    // column j of L is row order[j] of A
  Buffer<int> places_;   // its inverse
  Buffer<int> parents_;  // in the elimination tree
  // L without its diagonal, in CSC.
  Buffer<std::int64_t> offsets_;
  Buffer<int> rows_;
  Buffer<W> values_;
  Buffer<double> inverse_pivots_;
  Pool<W> work_space_;
};

}  // namespace treadle::detail
