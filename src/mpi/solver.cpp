#include <treadle/mpi/solver.hpp>

#include <utility>

#include "dist/algebra.hpp"
#include "mpi/spread.hpp"
#include "solve/solver_core.hpp"

namespace treadle::mpi {

using namespace detail;

template <Scalar T>
class Solver<T>::State {
 public:
  State(MPI_Comm ranks, const CompressedLines<T>& lines, std::int64_t length,
        const SolverOptions& options, const SolverHints<T>& hints)
      : spread(checked_spread(ranks, lines, length, {.threads = options.threads})) {
    spread.comm.together([&] {
      const Portion portion(spread.ranks, std::make_shared<Placement>(
                                              Placement{Distribution::consecutive(spread.x),
                                                        Distribution::consecutive(spread.y)}));
      const OwnRows<T> a =
          own_rows(cut_at(lines, spread.window_for(Exchange::neighbours), spread.team), portion,
                   spread.team);
      solver = std::make_unique<SolverState<T>>(rows_of(a.csr), a.portion, options, hints);
    });
  }

  Spread spread;
  std::unique_ptr<SolverState<T>> solver;
};

template <Scalar T>
Solver<T>::Solver(std::unique_ptr<State> state) : state_(std::move(state)) {}

template <Scalar T>
Solver<T> Solver<T>::from_rows(MPI_Comm ranks, std::int64_t cols, Indices offsets, Indices columns,
                               std::span<const T> values, const SolverOptions& options,
                               const SolverHints<T>& hints) {
  const auto lines = lines_of(HeldBy::rows, offsets, columns, values);
  return Solver(std::make_unique<State>(ranks, lines, cols, options, hints));
}

template <Scalar T>
Solver<T> Solver<T>::from_columns(MPI_Comm ranks, std::int64_t rows, Indices offsets,
                                  Indices row_indices, std::span<const T> values,
                                  const SolverOptions& options, const SolverHints<T>& hints) {
  const auto lines = lines_of(HeldBy::columns, offsets, row_indices, values);
  return Solver(std::make_unique<State>(ranks, lines, rows, options, hints));
}

template <Scalar T>
Solver<T>::Solver(Solver&&) noexcept = default;

template <Scalar T>
Solver<T>& Solver<T>::operator=(Solver&&) noexcept = default;

template <Scalar T>
Solver<T>::~Solver() = default;

template <Scalar T>
Report Solver<T>::solve(std::span<const T> b, std::span<T> x, const SolveOptions& options) {
  return state_->solver->solve(b, x, options);
}

template <Scalar T>
Segment Solver<T>::x_segment() const {
  return state_->spread.own(state_->spread.x);
}

template <Scalar T>
Segment Solver<T>::b_segment() const {
  return state_->spread.own(state_->spread.y);
}

#define TREADLE_INSTANTIATE(T) template class Solver<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::mpi
