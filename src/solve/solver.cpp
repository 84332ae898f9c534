#include <treadle/solve/solver.hpp>

#include "solve/two_way_solver.hpp"
#include "sparse/csr/checked_rows.hpp"

namespace treadle {

using namespace detail;

template <Scalar T>
class Solver<T>::State : public TwoWaySolver<T> {
 public:
  using TwoWaySolver<T>::TwoWaySolver;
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
  return state_->solve_block(b, x, vectors, operation, options);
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
  state_->take(DistCsr<T>(rows_of(a)));
}

template <Scalar T>
void Solver<T>::update(const CsrView<T>& a) {
  state_->take(DistCsr<T>(CheckedRows<T>(a, state_->team()).rows()));
}

TREADLE_INSTANTIATE_CLASS(Solver);

}  // namespace treadle
