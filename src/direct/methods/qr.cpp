#include <algorithm>
#include <memory>

#include "core/failures.hpp"
#include "direct/dense/qr_triangle.hpp"
#include "direct/methods/seminormal.hpp"

namespace treadle::detail {
namespace {

/// With the triangle of QR for a factor, refinement is as accurate as QR itself.
template <Scalar T>
class QrSolver final : public SeminormalSolver<T> {
 public:
  QrSolver(const DistCsr<T>& a, const Team& team) : SeminormalSolver<T>(a, team), a_(a.local) {}

  FactorCost analyse() override {
    const auto side = static_cast<double>(std::min(a_.rows, a_.cols));
    FactorCost cost = qr_cost(a_.rows, a_.cols);
    cost.bytes = sizeof(W) * side * (side + QrTriangle<W>::kBlockRows) +
                 2 * (sizeof(W) + 4) * static_cast<double>(a_.nonzeros());
    return cost;
  }

  void factor() override {
    this->take(a_);
    triangle_ = std::make_unique<QrTriangle<W>>(rows_of(this->tall_), this->scales_, this->team_);
    if (triangle_->has_full_rank(kEpsilon<T>)) return;
    throw Declined(Declined::Cause::rank, "the rank is not full, to working precision");
  }

 private:
  using W = Wide<T>;

  void solve_product(std::span<W> y) const override { triangle_->solve_normal(y); }

  Rows<T> a_;  // whose entries are read only until it is factored
  std::unique_ptr<QrTriangle<W>> triangle_;
};

}  // namespace

template <Scalar T>
AnyDirectSolver<T> make_qr(const DistCsr<T>& a, const DirectOptions& options) {
  return std::make_unique<QrSolver<T>>(a, options.team);
}

TREADLE_INSTANTIATE_FUNCTION(make_qr);

}  // namespace treadle::detail
