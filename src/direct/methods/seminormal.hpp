#pragma once

#include <span>
#include <vector>

#include "direct/methods/direct_solver.hpp"
#include "dist/column_weights.hpp"
#include "sparse/csr/precise_residual.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {

/// The pseudoinverse as (A' A)^-1 A' for a tall matrix and A' (A A')^-1 for a wide one, given a
/// factor of the product. Refinement then recovers the digits that the product loses (Bjorck).
template <Scalar T>
class SeminormalSolver : public DirectSolver<T> {
 public:
  void solve(const T* b, T* x) const final {
    const Rows<W> a = rows_of(tall_);
    std::vector<W> y(a.cols);
    if (is_tall()) {
      for (std::int64_t i = 0; i < a.rows; ++i) {
        for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
          y[a.columns[k]] += conjugate(a.values[k]) * scales_[a.columns[k]] * W(b[i]);
        }
      }
      return solve_in(std::move(y), x);
    }
    for (std::int64_t j = 0; j < a.cols; ++j) y[j] = W(b[j]) * scales_[j];
    solve_product(y);
    // Rounding in this product would leave the row space, where refinement cannot follow it.
    for (std::int64_t j = 0; j < a.cols; ++j) y[j] *= scales_[j];
    multiply_precisely(a, y.data(), x, team_);
  }

  void solve_normal(const T* g, T* x) const final {
    solve_in(std::vector<W>(g, g + scales_.size()), x);
  }

 protected:
  using W = Wide<T>;

  SeminormalSolver(const DistCsr<T>& a, const Team& team) : DirectSolver<T>(a), team_(team) {}

  /// Sets `tall_` and `scales_`.
  void take(const Rows<T>& a) {
    const Converted<W> wide(a, team_);
    tall_ = is_tall() ? copy_of(wide.rows(), team_) : adjoint(wide.rows(), team_);
    const auto scale_by = [&](const auto& weights) {
      scales_.assign(weights.each.begin(), weights.each.end());
    };
    is_tall() ? scale_by(weigh_columns(DistCsr<T>(a)))
              : scale_by(weigh_columns(DistCsr<W>(rows_of(tall_))));
  }

  Team team_;
  Csr<W> tall_;                 ///< B, which is A or its adjoint
  std::vector<double> scales_;  ///< C, which brings its columns to length 1

 private:
  /// y = (C B' B C)^-1 y
  virtual void solve_product(std::span<W> y) const = 0;

  bool is_tall() const { return this->cols() > this->rows(); }

  void solve_in(std::vector<W> y, T* x) const {
    solve_product(y);
    for (std::size_t j = 0; j < y.size(); ++j) x[j] = static_cast<T>(y[j] * scales_[j]);
  }
};

}  // namespace treadle::detail
