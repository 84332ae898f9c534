#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/failures.hpp"
#include "direct/decomposition.hpp"
#include "direct/methods/normal_equations.hpp"
#include "direct/methods/seminormal.hpp"
#include "direct/methods/steps.hpp"

namespace treadle::detail {
namespace {

/// The product squares the condition number, so it cannot tell a small singular value from none. It
/// serves where none is small, or with a shift where those that are small prove to be zero.
template <Scalar T>
class NormalSolver final : public SeminormalSolver<T> {
 public:
  NormalSolver(const DistCsr<T>& a, DirectOptions options)
      : SeminormalSolver<T>(a, options.team), options_(std::move(options)) {
    form(a.local);
  }

  FactorCost analyse() override {
    const bool has_dense_rows = product_.rows() > this->tall_.cols();
    factors_ = std::make_unique<Decomposition<W>>(
        rows_of(product_), DecompositionOptions{.team = options_.team,
                                                .blueprint = {has_dense_rows ? Symmetry::hermitian
                                                                             : Symmetry::definite},
                                                .precision = Precision::wide,
                                                .limits = options_.limits,
                                                .on_progress = options_.on_progress});
    return factors_->cost();
  }

  void factor() override {
    is_damped_ = !is_factored() || judge_rank() != Rank::full;
    if (is_damped_) {
      const Rows<W> product = rows_of(product_);
      for (std::int64_t j = 0; j < this->tall_.cols(); ++j)
        product_.values()[find_entry(product, j, j) - product.values] += tuning::kNormalShift;
      if (!is_factored() || judge_rank() != Rank::deficient)
        throw Declined(Declined::Cause::rank, "the normal equations lose too many digits");
    }
    product_ = {};
  }

  bool refactor(const DistCsr<T>& a) override try {
    form(a.local);
    if (!factors_->has_pattern_of(rows_of(product_))) return false;
    factor();
    return true;
  } catch (const Declined&) {
    return false;
  }

  RankReport rank() const override {
    return is_damped_ ? RankReport{.rank = Rank::deficient, .is_damped = true} : RankReport();
  }

  std::string describe() const override {
    return fmt::format("The factor of the normal equations has {}.{}", in_words(factors_->cost()),
                       is_damped_ ? on_dropped_values("1e-6") : "");
  }

 private:
  using W = Wide<T>;

  void form(const Rows<T>& a) {
    this->take(a);
    product_ =
        normal_matrix<W>(rows_of(this->tall_), this->scales_, options_.limits, options_.team);
    size_ = product_.rows();
  }

  bool is_factored() try {
    factors_->factor(rows_of(product_));
    return factors_->rank().is_regular();
  } catch (const NotPositiveDefinite&) {
    return false;
  }

  void solve_product(std::span<W> y) const override {
    std::vector<W> all(size_);
    std::ranges::copy(y, all.begin());
    factors_->solve(all.data(), all.data(), 1);
    std::copy_n(all.begin(), y.size(), y.begin());
  }

  /// Refinement takes out of an arbitrary y all but its part in the null space, if it converges.
  /// What is left must then be nothing, or have an image of nothing but rounding errors.
  Rank judge_rank() const {
    const Rows<W> b = rows_of(this->tall_);
    const Csr<W> transposed = adjoint(b, options_.team);
    std::vector<W> y = probe_vector<W>(b.cols);
    std::vector<W> step(b.cols);
    std::vector<W> image(b.rows);
    for (double before = HUGE_VAL;;) {
      const double kept = norm_of(y);
      if (kept < tuning::kProvingResidual) return Rank::full;
      for (std::int64_t j = 0; j < b.cols; ++j) step[j] = y[j] * this->scales_[j];
      multiply_precisely(b, step.data(), image.data(), options_.team);
      const double left = norm_of(image);
      if (left <= tuning::kNullImageEpsilons * kEpsilon<W> * kept) return Rank::deficient;
      if (!(left < tuning::kNormalRate * std::exchange(before, left))) return Rank::blurred;
      multiply_precisely(rows_of(transposed), image.data(), step.data(), options_.team);
      for (std::int64_t j = 0; j < b.cols; ++j) step[j] *= this->scales_[j];
      solve_product(step);
      for (std::int64_t j = 0; j < b.cols; ++j) y[j] -= step[j];
    }
  }

  DirectOptions options_;
  Csr<W> product_;  // until it is factored
  std::int64_t size_ = 0;
  std::unique_ptr<Decomposition<W>> factors_;
  bool is_damped_ = false;
};

}  // namespace

template <Scalar T>
AnyDirectSolver<T> make_normal(const DistCsr<T>& a, const DirectOptions& options) {
  return std::make_unique<NormalSolver<T>>(a, options);
}

TREADLE_INSTANTIATE_FUNCTION(make_normal);

}  // namespace treadle::detail
