#include <treadle/mpi/solver.hpp>

#include <functional>
#include <utility>

#include "dist/algebra.hpp"
#include "dist/redistribute.hpp"
#include "mpi/exchanges/exchange.hpp"
#include "mpi/mumps/mumps_solver.hpp"
#include "solve/two_way_solver.hpp"

namespace treadle::mpi {

using namespace detail;

template <Scalar T>
class Solver<T>::State {
 public:
  /// With `keeps_layout`, the method multiplies in the layout of `a`, and otherwise by rows.
  State(HeldMatrix<T> a, const SolverOptions& options, const SolverHints<T>& hints,
        bool keeps_layout = false)
      : shape(a.emptied()) {
    const Grid grid(a.layout, a.comm.size());
    const auto lay_out = [grid, like = shape](const DistCsr<T>& rows) {
      HeldMatrix<T> held = like;
      held.csr = redistribute(rows, grid, like.team);
      return make_product<T>(std::move(held)).op;
    };
    a.comm.together([&] {
#ifdef TREADLE_WITH_MUMPS
      a.comm.set_attribute(
          DistributedFactory<T>(std::bind_front(make_root_or_mumps<T>, a.comm.handle())));
#endif
      a.csr = assembled(a.csr, a.team);
      core = std::make_unique<TwoWaySolver<T>>(
          a.csr, options, hints,
          keeps_layout && grid.cols > 1 ? ProductFactory<T>(lay_out) : nullptr);
    });
  }

  template <class Make>
  void update(const Make& make) {
    shape.comm.together([&] { core->take(assembled(make().csr, shape.team)); });
  }

  HeldMatrix<T> shape;
  std::unique_ptr<TwoWaySolver<T>> core;
};

template <Scalar T>
Solver<T>::Solver(Csr<T> a, const SolverOptions& options, const SolverHints<T>& hints)
    : state_(std::make_unique<State>(std::move(*a.held_), options, hints, /*keeps_layout=*/true)) {}

template <Scalar T>
Solver<T>::Solver(std::unique_ptr<State> state) : state_(std::move(state)) {}

template <Scalar T>
Solver<T> Solver<T>::from_rows(MPI_Comm ranks, std::int64_t cols, Indices offsets, Indices columns,
                               std::span<const T> values, const SolverOptions& options,
                               const SolverHints<T>& hints) {
  return Solver(std::make_unique<State>(
      hold_lines(ranks, Layout::rows, cols, offsets, columns, values, {.threads = options.threads}),
      options, hints));
}

template <Scalar T>
Solver<T> Solver<T>::from_columns(MPI_Comm ranks, std::int64_t rows, Indices offsets,
                                  Indices row_indices, std::span<const T> values,
                                  const SolverOptions& options, const SolverHints<T>& hints) {
  return Solver(
      std::make_unique<State>(hold_lines(ranks, Layout::columns, rows, offsets, row_indices, values,
                                         {.threads = options.threads}),
                              options, hints));
}

template <Scalar T>
Solver<T>::Solver(Solver&&) noexcept = default;

template <Scalar T>
Solver<T>& Solver<T>::operator=(Solver&&) noexcept = default;

template <Scalar T>
Solver<T>::~Solver() = default;

template <Scalar T>
Report Solver<T>::solve(std::span<const T> b, std::span<T> x, const SolveOptions& options) {
  return state_->core->solve(b, x, options);
}

template <Scalar T>
Report Solver<T>::solve_transpose(std::span<const T> b, std::span<T> x,
                                  const SolveOptions& options) {
  return state_->core->solve_with(Operation::transpose, b, x, options);
}

template <Scalar T>
Report Solver<T>::solve_adjoint(std::span<const T> b, std::span<T> x, const SolveOptions& options) {
  return state_->core->solve_with(Operation::adjoint, b, x, options);
}

template <Scalar T>
std::vector<Report> Solver<T>::solve_block(std::span<const T> b, std::span<T> x,
                                           std::int64_t vectors, Operation operation,
                                           const SolveOptions& options) {
  return state_->core->solve_block(b, x, vectors, operation, options);
}

template <Scalar T>
void Solver<T>::precondition(std::span<const T> r, std::span<T> z) {
  state_->shape.comm.together([&] { state_->core->precondition(r, z); });
}

template <Scalar T>
void Solver<T>::update(Indices offsets, Indices indices, std::span<const T> values) {
  state_->update([&] { return state_->shape.with_lines(offsets, indices, values); });
}

template <Scalar T>
void Solver<T>::update(Triplets<T> entries) {
  state_->update([&] { return state_->shape.with_entries(std::move(entries)); });
}

template <Scalar T>
Segment Solver<T>::x_segment() const {
  return segment_of(state_->core->system().column_map());
}

template <Scalar T>
Segment Solver<T>::b_segment() const {
  return segment_of(state_->core->system().row_map());
}

TREADLE_INSTANTIATE_CLASS(Solver);

}  // namespace treadle::mpi
