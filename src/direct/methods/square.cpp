#include <fmt/core.h>

#include <utility>

#include "core/failures.hpp"
#include "direct/checks.hpp"
#include "direct/decomposition.hpp"
#include "direct/methods/steps.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
class SquareSolver final : public DirectSolver<T> {
 public:
  SquareSolver(const DistCsr<T>& a, DirectOptions options, Symmetry symmetry)
      : DirectSolver<T>(a), options_(std::move(options)), symmetry_(symmetry), a_(a.local) {}

  FactorCost analyse() override {
    const bool is_definite = symmetry_ == Symmetry::definite;
    factors_ = std::make_shared<Decomposition<W>>(
        Converted<W>(a_, options_.team).rows(),
        DecompositionOptions{
            .team = options_.team,
            .blueprint = {.symmetry = symmetry_},
            .limits = options_.limits,
            .epsilon = is_definite ? std::max(kEpsilon<W>, options_.rounding) : kEpsilon<T>,
            .on_progress = options_.on_progress,
            .sign = options_.sign});
    return factors_->cost();
  }

  void factor() override {
    const Converted<W> wide(a_, options_.team);
    const std::optional<Csr<W>> changed = grounded(wide.rows());
    const Rows<W> a = changed ? rows_of(*changed) : wide.rows();
    factors_->factor(a);
    const RankFinding& rank = factors_->rank();
    found_ = {.rank = rank.rank,
              .is_singular = rank.is_singular,
              .is_rough = factors_->precision() == Precision::single};
    if (symmetry_ <= Symmetry::hermitian) found_.inertia = inertia();
    if (rank.is_singular && !factors_->solves_consistent_systems(a))
      throw Declined(Declined::Cause::rank, "the matrix is too singular for plain factors");
  }

  // New values may need other grounds, so a grounded matrix is set up anew.
  bool refactor(const DistCsr<T>& a) override try {
    if (!options_.grounds.empty() || !factors_->has_pattern_of(a.local)) return false;
    a_ = a.local;
    factor();
    return factors_->rank().is_regular();
  } catch (const NotPositiveDefinite&) {
    return false;
  } catch (const Declined&) {
    return false;
  }

  void solve(const T* b, T* x) const override { factors_->solve(b, x, 1, operation_); }

  AnyDirectSolver<T> for_adjoint(const DistCsr<T>& a) const override {
    if (!options_.grounds.empty() || !factors_->rank().is_regular()) return nullptr;
    auto other = std::make_unique<SquareSolver>(a, options_, symmetry_);
    other->factors_ = factors_;
    other->found_ = found_;
    other->operation_ = Operation::adjoint;
    return other;
  }

  RankReport rank() const override { return found_; }

  std::string describe() const override {
    const FactorCost cost = factors_->cost();
    std::string text = fmt::format(
        "The {}{} {}, when ordered by {}.", symmetry_ == Symmetry::none ? "factors" : "factor",
        found_.is_rough ? ", in single precision," : "",
        (symmetry_ == Symmetry::none ? "have " : "has ") + in_words(cost),
        cost.ordering == CholeskyOrdering::amd ? "minimum degree" : "nested dissection");
    if (const auto row = factors_->singular_row())
      text += fmt::format(" The matrix is {}.", singular_in_words(*row));
    return text;
  }

 private:
  using W = Wide<T>;

  std::optional<Csr<W>> grounded(const Rows<W>& a) const {
    if (options_.grounds.empty()) return std::nullopt;
    Csr<W> copy = copy_of(a, options_.team);
    for (const std::int64_t i : options_.grounds)
      copy.values()[find_entry(a, i, i) - a.values] *= 2;
    return copy;
  }

  /// Each ground has given a zero eigenvalue the sign of its diagonal entry.
  Inertia inertia() const {
    Inertia counts = factors_->inertia();
    for (const std::int64_t i : options_.grounds) {
      std::int64_t& count = std::real(value_at(a_, i, i)) > 0 ? counts.positive : counts.negative;
      counts.zero += count > 0 ? 1 : 0;
      count -= count > 0 ? 1 : 0;
    }
    return counts;
  }

  DirectOptions options_;
  Symmetry symmetry_;
  Rows<T> a_;  // whose entries are read only until it is factored
  std::shared_ptr<Decomposition<W>> factors_;
  Operation operation_ = Operation::plain;
  RankReport found_;
};

}  // namespace

template <Scalar T>
AnyDirectSolver<T> make_square(const DistCsr<T>& a, const DirectOptions& options,
                               Symmetry symmetry) {
  return std::make_unique<SquareSolver<T>>(a, options, symmetry);
}

template <Scalar T>
AnyDirectSolver<T> make_cholesky(const DistCsr<T>& a, const DirectOptions& options) {
  return make_square(a, options, Symmetry::definite);
}

TREADLE_INSTANTIATE_FUNCTION(make_square);
TREADLE_INSTANTIATE_FUNCTION(make_cholesky);

}  // namespace treadle::detail
