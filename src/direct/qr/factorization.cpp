#include "direct/factorization.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "core/failures.hpp"
#include "direct/qr/qr.hpp"
#include "direct/tuning.hpp"
#include "dist/column_weights.hpp"
#include "sparse/csr/precise_residual.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

/// The pseudoinverse by the seminormal equations: (A' A)^-1 A' for a tall matrix and A' (A A')^-1
/// for a wide one, where QR gives the factor of the product. With refinement that is as accurate as
/// QR itself (Bjorck).
template <Scalar T>
class QrFactorization final : public Factorization<T> {
 public:
  QrFactorization(const DistCsr<T>& a, const Team& team)
      : Factorization<T>(a), a_(a.local), team_(team) {}

  FactorCost analyse() override {
    const auto side = static_cast<double>(std::min(a_.rows, a_.cols));
    const double flops = qr_flops(a_.rows, a_.cols);
    return {side * (side + 1) / 2, flops, flops / tuning::kScalarFlopsPerCycle,
            sizeof(W) * side * (side + QrTriangle<W>::kBlockRows) +
                2 * (sizeof(W) + 4) * static_cast<double>(a_.nonzeros())};
  }

  void factor() override {
    const Converted<W> wide(a_, team_);
    tall_ = is_tall() ? copy_of(wide.rows(), team_) : adjoint(wide.rows(), team_);
    const auto scale_by = [&](const auto& weights) {
      scales_.assign(weights.each.begin(), weights.each.end());
    };
    is_tall() ? scale_by(weigh_columns(DistCsr<T>(a_)))
              : scale_by(weigh_columns(DistCsr<W>(rows_of(tall_))));
    triangle_ = std::make_unique<QrTriangle<W>>(rows_of(tall_), scales_, team_);
    if (triangle_->has_full_rank(kEpsilon<T>)) return;
    throw Declined(Declined::Cause::rank, "the rank is not full, to working precision");
  }

  void solve(const T* b, T* x) const override {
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
    triangle_->solve_normal(y);
    // Rounding in this product would leave the row space, where refinement cannot follow it.
    for (std::int64_t j = 0; j < a.cols; ++j) y[j] *= scales_[j];
    multiply_precisely(a, y.data(), x, team_);
  }

  void solve_normal(const T* g, T* x) const override {
    solve_in(std::vector<W>(g, g + scales_.size()), x);
  }

 private:
  using W = Wide<T>;

  bool is_tall() const { return a_.rows > a_.cols; }

  void solve_in(std::vector<W> y, T* x) const {
    triangle_->solve_normal(y);
    for (std::size_t j = 0; j < y.size(); ++j) x[j] = static_cast<T>(y[j] * scales_[j]);
  }

  Rows<T> a_;  // whose entries are read only until it is factored
  Team team_;
  Csr<W> tall_;                 // A or its adjoint
  std::vector<double> scales_;  // that bring its columns to length 1
  std::unique_ptr<QrTriangle<W>> triangle_;
};

}  // namespace

template <Scalar T>
AnyFactorization<T> make_qr(const DistCsr<T>& a, const DirectOptions& options) {
  return std::make_unique<QrFactorization<T>>(a, options.team);
}

TREADLE_INSTANTIATE_FUNCTION(make_qr);

}  // namespace treadle::detail
