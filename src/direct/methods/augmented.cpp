#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "core/failures.hpp"
#include "direct/decomposition.hpp"
#include "direct/methods/steps.hpp"
#include "dist/column_weights.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/precise_residual.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

/// The diagonal of the upper block.
double upper_damping(const Pattern& a, Damping damping) {
  if (damping == Damping::small) return tuning::kDamping;
  return a.rows > a.cols ? tuning::kResidualScale : 0;
}

template <Scalar W>
Csr<W> augmented(const Rows<W>& a, Damping damping, const std::vector<double>& column_scales,
                 const Team& team) {
  const Csr<W> transposed = adjoint(a, team);
  const Rows<W> below = rows_of(transposed);
  const std::int64_t size = a.rows + a.cols;
  const double d = upper_damping(a, damping);
  const double e = damping == Damping::small || a.rows < a.cols ? tuning::kDamping : 0;
  return build_rows<W>({size, size, 2 * a.nonzeros() + size}, team, [&] {
    return [&](std::int64_t i, RowWriter<W>& out) {
      if (const std::int64_t j = i - a.rows; j >= 0) {
        for (auto k = below.offsets[j]; k < below.offsets[j + 1]; ++k) {
          out.add(below.columns[k], below.values[k] * column_scales[j]);
        }
        out.add(i, -e);
        return;
      }
      out.add(i, d);
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        out.add(a.rows + a.columns[k], a.values[k] * column_scales[a.columns[k]]);
      }
    };
  });
}

/// Its small diagonal would delay most rows of a multifrontal factorisation up to the root, so it
/// gets L U with an ordering for any pivots.
template <Scalar T>
class AugmentedSolver final : public DirectSolver<T> {
 public:
  AugmentedSolver(const DistCsr<T>& a, DirectOptions options, Damping damping)
      : DirectSolver<T>(a), a_(a.local), options_(std::move(options)), damping_(damping) {}

  // Unless the matrix is tall it gets one scale for all, which keeps the solution of least norm.
  FactorCost analyse() override {
    column_scales_.assign(a_.cols, 1 / options_.scale);
    if (a_.rows > a_.cols)
      std::ranges::copy(weigh_columns(DistCsr<T>(a_)).each, column_scales_.begin());
    system_ =
        augmented(Converted<W>(a_, options_.team).rows(), damping_, column_scales_, options_.team);
    factors_ = std::make_unique<Decomposition<W>>(
        rows_of(system_), DecompositionOptions{.team = options_.team,
                                               .blueprint = {Symmetry::none, Structure::any_pivots},
                                               .limits = options_.limits,
                                               .epsilon = kEpsilon<T>,
                                               .on_progress = options_.on_progress});
    return factors_->cost();
  }

  void factor() override {
    factors_->factor(rows_of(system_));
    if (damping_ == Damping::small || a_.rows > a_.cols) system_ = {};
    if (damping_ == Damping::small) return;
    if (factors_->rank().is_singular) throw Declined(Declined::Cause::rank, "the rank is not full");
    if (a_.rows < a_.cols)
      adjoint_ = adjoint(Converted<W>(a_, options_.team).rows(), options_.team);
  }

  void solve(const T* b, T* x) const override {
    std::vector<W> work(a_.rows + a_.cols);
    std::copy_n(b, a_.rows, work.begin());
    solve_in(std::move(work), x);
  }

  // Eliminating the upper block leaves -C A' A C / d in the lower.
  void solve_normal(const T* g, T* x) const override {
    std::vector<W> work(a_.rows + a_.cols);
    const double d = upper_damping(a_, damping_);
    for (std::int64_t j = 0; j < a_.cols; ++j) work[a_.rows + j] = W(g[j]) / -d;
    solve_in(std::move(work), x);
  }

  RankReport rank() const override {
    return damping_ == Damping::small ? RankReport{.rank = Rank::deficient, .is_damped = true}
                                      : RankReport();
  }

  std::string describe() const override {
    return fmt::format("The factors of the augmented system have at most {}.{}",
                       in_words(factors_->cost()),
                       damping_ == Damping::small ? on_dropped_values("1e-7") : "");
  }

 private:
  using W = Wide<T>;

  /// The product with A' magnifies the errors of s, so those of the factors must go first.
  std::vector<W> refined_solution(const std::vector<W>& b) const {
    std::vector<W> y(b.size());
    std::vector<W> step(b.size());
    factors_->solve(b.data(), y.data(), 1);
    multiply_precisely(rows_of(system_), y.data(), step.data(), options_.team);
    std::ranges::transform(b, step, step.begin(), std::minus());
    factors_->solve(step.data(), step.data(), 1);
    std::ranges::transform(y, step, y.begin(), std::plus());
    return y;
  }

  void solve_in(std::vector<W> work, T* x) const {
    if (adjoint_.rows() > 0) {
      work = refined_solution(work);
      // The lower block says x = C C A' s / e. Taken from there, x has no part in the null space.
      const double scale = column_scales_.front();
      for (std::int64_t i = 0; i < a_.rows; ++i)
        work[i] = work[i] * scale / tuning::kDamping * scale;
      return multiply_precisely(rows_of(adjoint_), work.data(), x, options_.team);
    }
    factors_->solve(work.data(), work.data(), 1);
    for (std::int64_t j = 0; j < a_.cols; ++j)
      x[j] = static_cast<T>(work[a_.rows + j] * column_scales_[j]);
  }

  Rows<T> a_;  // whose entries are read only until it is factored
  DirectOptions options_;
  Damping damping_;
  std::vector<double> column_scales_;  // C
  Csr<W> system_;                      // until it is factored, or as long as `adjoint_`
  std::unique_ptr<Decomposition<W>> factors_;
  Csr<W> adjoint_;  // only of a wide matrix of full rank
};

}  // namespace

template <Scalar T>
AnyDirectSolver<T> make_augmented(const DistCsr<T>& a, const DirectOptions& options,
                                  Damping damping) {
  return std::make_unique<AugmentedSolver<T>>(a, options, damping);
}

TREADLE_INSTANTIATE_FUNCTION(make_augmented);

}  // namespace treadle::detail
