#include "direct/methods/steps.hpp"

#include <fmt/core.h>

#include <functional>
#include <utility>
#include <vector>

#include "core/failures.hpp"

namespace treadle::detail {
namespace {

/// The first solver that does not decline the rank of the matrix. Augmented systems come last.
template <Scalar T>
class FirstThatServes final : public DirectSolver<T> {
 public:
  FirstThatServes(const DistCsr<T>& a, DirectOptions options, AnyDirectSolver<T> first)
      : DirectSolver<T>(a), a_(a), options_(std::move(options)), solver_(std::move(first)) {}

  FactorCost analyse() override { return solver_->analyse(); }

  void factor() override {
    if (!serves()) {
      if (a_.is_square()) {
        square_rank_ = solver_->rank();
        square_rank_->is_damped = true;
        square_words_ = solver_->describe();
      }
      if (a_.is_square() || !serves_with(Damping::none)) serves_with(Damping::small);
    }
    a_ = DistCsr<T>(Csr<T>());
  }

  bool refactor(const DistCsr<T>& a) override { return solver_->refactor(a); }
  void solve(const T* b, T* x) const override { solver_->solve(b, x); }
  void solve_normal(const T* g, T* x) const override { solver_->solve_normal(g, x); }
  AnyDirectSolver<T> for_adjoint(const DistCsr<T>& a) const override {
    return solver_->for_adjoint(a);
  }
  RankReport rank() const override { return square_rank_.value_or(solver_->rank()); }
  std::string describe() const override {
    return square_rank_ ? square_words_ : solver_->describe();
  }

 private:
  bool serves() try {
    solver_->factor();
    return true;
  } catch (const Declined& refusal) {
    if (refusal.cause() != Declined::Cause::rank) throw;
    return false;
  }

  bool serves_with(Damping damping) try {
    solver_ = make_augmented(a_, options_, damping);
    solver_->analyse();
    return serves();
  } catch (const Declined& refusal) {
    throw Declined(
        refusal.cause(),
        fmt::format("the matrix is too singular for plain factors, and {} ones were ruled out: {}",
                    damping == Damping::small ? "damped" : "augmented", refusal.what()));
  }

  DistCsr<T> a_;  // until it is factored
  DirectOptions options_;
  AnyDirectSolver<T> solver_;
  // What the plain factors of a square matrix have shown, where damped ones took their place.
  std::optional<RankReport> square_rank_;
  std::string square_words_;
};

}  // namespace

template <Scalar T>
AnyDirectSolver<T> make_ldlt(const DistCsr<T>& a, const DirectOptions& options) {
  const Symmetry symmetry = options.is_hermitian ? Symmetry::hermitian : Symmetry::symmetric;
  return std::make_unique<FirstThatServes<T>>(a, options, make_square(a, options, symmetry));
}

template <Scalar T>
AnyDirectSolver<T> make_lu(const DistCsr<T>& a, const DirectOptions& options) {
  return std::make_unique<FirstThatServes<T>>(
      a, options,
      a.is_square() ? make_square(a, options, Symmetry::none) : make_normal(a, options));
}

std::string on_dropped_values(const char* share) {
  return fmt::format(
      " The rank is not full, so singular values under about {} of the largest are dropped.",
      share);
}

TREADLE_INSTANTIATE_FUNCTION(make_ldlt);
TREADLE_INSTANTIATE_FUNCTION(make_lu);

}  // namespace treadle::detail
