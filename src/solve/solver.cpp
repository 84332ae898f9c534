#include <treadle/solve/solver.hpp>

#include <algorithm>
#include <mutex>

#include <treadle/core/overlap.hpp>

#include "direct/checks.hpp"
#include "solve/solver_core.hpp"
#include "sparse/csr/checked_rows.hpp"

namespace treadle {

using namespace detail;

template <Scalar T>
class Solver<T>::State : public SolverCore<T> {
 public:
  using SolverCore<T>::SolverCore;

  // A transpose is solved as the adjoint, for the conjugates.
  Report solve_with(Operation operation, std::span<const T> b, std::span<T> x,
                    const SolveOptions& options) const {
    if (operation > Operation::adjoint) throw Error("no such operation");
    if (operation == Operation::plain) return this->solve(b, x, options);
    if (operation == Operation::adjoint || !kIsComplex<T>) return adjoint().solve(b, x, options);
    if (overlap(b, x)) throw Error("b and x overlap");
    std::vector<T> turned_b(b.size());
    std::vector<T> turned_x(x.size());
    std::ranges::transform(b, turned_b.begin(), conjugate<T>);
    if (options.x_is_guess) std::ranges::transform(x, turned_x.begin(), conjugate<T>);
    Report report = adjoint().solve(turned_b, turned_x, options);
    std::ranges::transform(turned_x, x.begin(), conjugate<T>);
    return report;
  }

  void take(const Rows<T>& a) {
    adjoint_.reset();
    this->update(a);
  }

 private:
  const SolverCore<T>& adjoint() const {
    const std::scoped_lock lock(mutex_);
    if (!adjoint_) adjoint_ = this->for_adjoint();
    return *adjoint_;
  }

  mutable std::mutex mutex_;
  mutable std::unique_ptr<SolverCore<T>> adjoint_;
};

template <Scalar T>
Solver<T>::Solver(const Csr<T>& a, const SolverOptions& options, const SolverHints<T>& hints)
    : state_(std::make_unique<State>(DistCsr<T>(rows_of(a)), options, hints)) {}

template <Scalar T>
Solver<T>::Solver(const CsrView<T>& a, const SolverOptions& options, const SolverHints<T>& hints)
    : state_(std::make_unique<State>(DistCsr<T>(CheckedRows<T>(a, Team(options.threads)).rows()),
                                     options, hints)) {}

template <Scalar T>
Solver<T>::Solver(const LinearOperator<T>& a, const SolverOptions& options,
                  const SolverHints<T>& hints)
    : state_(std::make_unique<State>(a, options, hints)) {}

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
Report Solver<T>::solve_transpose(std::span<const T> b, std::span<T> x,
                                  const SolveOptions& options) const {
  return state_->solve_with(Operation::transpose, b, x, options);
}

template <Scalar T>
Report Solver<T>::solve_adjoint(std::span<const T> b, std::span<T> x,
                                const SolveOptions& options) const {
  return state_->solve_with(Operation::adjoint, b, x, options);
}

template <Scalar T>
std::vector<Report> Solver<T>::solve_block(std::span<const T> b, std::span<T> x,
                                           std::int64_t vectors, Operation operation,
                                           const SolveOptions& options) const {
  const Properties& a = state_->system().properties();
  const auto [rows, cols] =
      operation == Operation::plain ? std::pair(a.rows, a.cols) : std::pair(a.cols, a.rows);
  check_block("b", b, vectors, rows, /*is_read=*/true);
  check_block<T>("x", x, vectors, cols, options.x_is_guess);
  if (overlap(b, x)) throw Error("b and x overlap");
  std::vector<Report> reports;
  for (std::int64_t j = 0; j < vectors && (j == 0 || reports.back().reason != Reason::stopped); ++j)
    reports.push_back(state_->solve_with(operation, b.subspan(j * rows, rows),
                                         x.subspan(j * cols, cols), options));
  return reports;
}

template <Scalar T>
void Solver<T>::precondition(std::span<const T> r, std::span<T> z) const {
  state_->precondition(r, z);
}

template <Scalar T>
Csr<T> Solver<T>::matrix() const {
  return state_->matrix();
}

template <Scalar T>
void Solver<T>::update(const Csr<T>& a) {
  state_->take(rows_of(a));
}

template <Scalar T>
void Solver<T>::update(const CsrView<T>& a) {
  state_->take(CheckedRows<T>(a, state_->team()).rows());
}

TREADLE_INSTANTIATE_CLASS(Solver);

}  // namespace treadle
