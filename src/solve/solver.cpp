#include <treadle/solve/solver.hpp>

#include <cmath>
#include <utility>

#include <treadle/core/error.hpp>
#include <treadle/sparse/matrix.hpp>

#include "krylov/cg.hpp"
#include "solve/checks.hpp"
#include "solve/host_space.hpp"
#include "solve/iteration.hpp"
#include "solve/setup.hpp"
#include "sparse/checked_rows.hpp"

namespace treadle {

using detail::CheckedRows;
using detail::Rows;
using detail::Team;

template <Scalar T>
class Solver<T>::State {
 public:
  /// `source` is the Csr or the CsrView that `a` reads.
  template <class Source>
  State(const Rows<T>& a, const Source& source, const SolverOptions& options)
      : options_(options),
        team_(options.threads),
        setup_(a, options, team_),
        matrix_(source, {.threads = options.threads}),
        space_(matrix_, setup_.entries, team_) {}

  template <class Source>
  void update(const Rows<T>& a, const Source& source) {
    detail::Setup<T> setup(a, options_, team_);
    matrix_.update(source);
    setup_ = std::move(setup);
  }

  Report solve(std::span<const T> b, std::span<T> x, const SolveOptions& options) const {
    const auto conjugate_gradients = [&](const detail::Cycle<T>& cycle, const auto& monitor) {
      return setup_.scaling.visit([&](auto m) { return detail::cg(space_, m, cycle, monitor); });
    };
    return report_of(detail::Iteration(space_, checked_system(b, x, options), setup_.goal, options)
                         .run(conjugate_gradients));
  }

  const Team& team() const { return team_; }

 private:
  detail::System<T> checked_system(std::span<const T> b, std::span<T> x,
                                   const SolveOptions& options) const {
    detail::check_vectors<T>(b, x, matrix_.rows());
    if (options.x_is_guess) detail::check_finite<T>("the starting guess", x);
    const detail::Norms norms = norms_of(space_, b.data(), setup_.row_weights.data());
    if (!std::isfinite(norms.plain)) {
      detail::check_finite("b", b);
      throw Error("the norm of b is beyond the range of double precision");
    }
    return {b.data(), x.data(), setup_.row_weights.data(), norms};
  }

  Report report_of(detail::Outcome outcome) const {
    std::string message = describe(outcome, setup_.goal, setup_.preconditioner);
    return {.converged = outcome.reason == Reason::converged,
            .reason = outcome.reason,
            .iterations = outcome.iterations(),
            .residual = outcome.residual.plain,
            .history = std::move(outcome.history),
            .method = setup_.method,
            .preconditioner = setup_.preconditioner,
            .choices = setup_.choices,
            .message = std::move(message)};
  }

  SolverOptions options_;
  Team team_;
  detail::Setup<T> setup_;
  Matrix<T> matrix_;
  detail::HostSpace<T> space_;
};

template <Scalar T>
Solver<T>::Solver(const Csr<T>& a, const SolverOptions& options)
    : state_(std::make_unique<State>(detail::rows_of(a), a, options)) {}

template <Scalar T>
Solver<T>::Solver(const CsrView<T>& a, const SolverOptions& options)
    : state_(std::make_unique<State>(CheckedRows<T>(a, Team(options.threads)).rows(), a, options)) {
}

template <Scalar T>
Solver<T>::Solver(Solver&&) noexcept = default;

template <Scalar T>
Solver<T>& Solver<T>::operator=(Solver&&) noexcept = default;

template <Scalar T>
Solver<T>::~Solver() = default;

template <Scalar T>
Report Solver<T>::solve(std::span<const T> b, std::span<T> x, const SolveOptions& options) const {
  return state_->solve(b, x, options);
}

template <Scalar T>
void Solver<T>::update(const Csr<T>& a) {
  state_->update(detail::rows_of(a), a);
}

template <Scalar T>
void Solver<T>::update(const CsrView<T>& a) {
  state_->update(CheckedRows<T>(a, state_->team()).rows(), a);
}

#define TREADLE_INSTANTIATE(T) template class Solver<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle
