#include <treadle/cuda/solver.hpp>

#include <fmt/core.h>

#include <treadle/core/error.hpp>

#include "cuda/executor.hpp"
#include "solve/solver_core.hpp"
#include "sparse/csr/checked_rows.hpp"

namespace treadle::cuda {

using namespace detail;

template <DeviceScalar T>
struct Solver<T>::State {
  State(const Rows<T>& a, SolverOptions options) {
    if (a.rows != a.cols) {
      throw Error(
          fmt::format("a GPU solves only square systems, but this one is {} x {}", a.rows, a.cols));
    }
    if (options.preconditioner == Preconditioner::automatic)
      options.preconditioner = Preconditioner::jacobi;
    const Team team(options.threads);
    core = std::make_unique<SolverCore<T>>(
        gpu::device_executor<T>(a.rows, options.method, options.preconditioner, team, stream),
        DistCsr<T>(a).owning(team), options, SolverHints<T>());
  }

  int device = gpu::current_device();
  Stream stream = nullptr;
  std::unique_ptr<SolverCore<T>> core;
};

template <DeviceScalar T>
Solver<T>::Solver(const Csr<T>& a, const SolverOptions& options)
    : state_(std::make_unique<State>(rows_of(a), options)) {}

template <DeviceScalar T>
Solver<T>::Solver(const CsrView<T>& a, const SolverOptions& options)
    : state_(std::make_unique<State>(CheckedRows<T>(a, Team(options.threads)).rows(), options)) {}

template <DeviceScalar T>
Solver<T>::Solver(Solver&&) noexcept = default;

template <DeviceScalar T>
Solver<T>& Solver<T>::operator=(Solver&&) noexcept = default;

template <DeviceScalar T>
Solver<T>::~Solver() = default;

template <DeviceScalar T>
Report Solver<T>::solve(Stream stream, std::span<const T> b, std::span<T> x,
                        const SolveOptions& options) {
  gpu::check_current(state_->device);
  gpu::check_reachable("b", b);
  gpu::check_reachable("x", x);
  state_->stream = stream;
  Report report;
  try {
    report = state_->core->solve(b, x, options);
  } catch (...) {
    gpu::wait_for(stream);  // the next solve may take the work vectors to another stream
    throw;
  }
  gpu::wait_for(stream);
  return report;
}

template class Solver<float>;
template class Solver<double>;

}  // namespace treadle::cuda
