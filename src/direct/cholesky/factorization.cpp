#include "direct/factorization.hpp"

#include <algorithm>
#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "direct/cholesky/factor.hpp"
#include "direct/tuning.hpp"
#include "sparse/csr/mirrored_rows.hpp"
#include "sparse/ordering/graph_orders.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
class CholeskyFactorization final : public Factorization<T> {
 public:
  CholeskyFactorization(const DistCsr<T>& a, DirectOptions options)
      : Factorization<T>(a),
        options_(std::move(options)),
        input_(std::make_unique<Input>(a.local, options_.team)) {}

  // Minimum degree is cheap, and shows whether nested dissection is worth its own cost.
  FactorCost analyse() override {
    Graph graph(input_->mirrored.rows(), options_.team);
    const Elimination steps = eliminate(graph, minimum_degree(graph));
    const auto entries = static_cast<double>(steps.entries);
    const double by_degree = cycles(entries, steps.flops);
    const double by_dissection =
        dissection_cycles(graph) +
        cycles(tuning::kDissectedEntries * entries, tuning::kDissectedFlops * steps.flops);
    const double least = std::min(by_degree, by_dissection);
    if (least > options_.budget) return {entries, steps.flops, least};

    Analysis found = detail::analyse(
        std::move(graph), steps,
        by_dissection < by_degree ? CholeskyOrdering::least_fill : CholeskyOrdering::amd);
    if (cost_of(found).cycles <= options_.budget)
      found = squeezed<W>(std::move(found), options_.max_memory, Team(1));
    analysis_ = std::make_shared<const Analysis>(std::move(found));
    return cost_of(*analysis_);
  }

  void factor() override {
    factor_ = Factor<W>::make(analysis_);
    compute(*input_);
    input_.reset();
  }

  bool refactor(const DistCsr<T>& a) override try {
    const Input input(a.local, options_.team);
    if (Graph(input.mirrored.rows(), options_.team) != analysis_->graph) return false;
    compute(input);
    return true;
  } catch (const NotPositiveDefinite&) {
    return false;
  }

  void solve(const T* b, T* x) const override {
    if constexpr (std::same_as<T, W>) {
      factor_->solve(b, x, 1, options_.team);
    } else {
      std::vector<W> work(b, b + this->rows());
      factor_->solve(work.data(), work.data(), 1, options_.team);
      std::ranges::transform(work, x, [](W value) { return static_cast<T>(value); });
    }
    if (options_.sign < 0) std::transform(x, x + this->rows(), x, std::negate());
  }

  std::string describe() const override {
    return fmt::format("The factor has {}.", in_words(analysis_->cost<W>(Team(1))));
  }

 private:
  using W = Wide<T>;

  /// The matrix in double precision, with a symmetric pattern.
  struct Input {
    Input(const Rows<T>& a, const Team& team) : wide(a, team), mirrored(wide.rows(), team) {}

    Converted<W> wide;
    MirroredRows<W> mirrored;
  };

  void compute(const Input& input) {
    factor_->compute(input.mirrored.rows(), {options_.sign, options_.remedy, options_.rounding},
                     options_.team);
  }

  /// The threads' work space is left out, so that no choice or report depends on their number.
  FactorCost cost_of(const Analysis& analysis) const {
    const auto entries = static_cast<double>(analysis.entries);
    return {entries, analysis.real_flops, cycles(entries, analysis.real_flops),
            static_cast<double>(analysis.cost<W>(Team(1)).bytes)};
  }

  double cycles(double entries, double flops) const {
    const auto rows = static_cast<double>(this->rows());
    return flops / tuning::kCholeskyFlopsPerCycle + tuning::kFactorCycles.of(entries, rows) +
           options_.solves * (tuning::kSolveCycles.of(entries, rows) + 2 * options_.product_cycles);
  }

  DirectOptions options_;
  std::unique_ptr<Input> input_;  // until it is factored
  std::shared_ptr<const Analysis> analysis_;
  std::unique_ptr<Factor<W>> factor_;
};

}  // namespace

template <Scalar T>
AnyFactorization<T> make_cholesky(const DistCsr<T>& a, const DirectOptions& options) {
  return std::make_unique<CholeskyFactorization<T>>(a, options);
}

TREADLE_INSTANTIATE_FUNCTION(make_cholesky);

}  // namespace treadle::detail
