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
  State(const Rows<T>& a, const SolverOptions& options, const SolverHints<T>& hints) {
    if (a.rows != a.cols) {
      throw Error(
          fmt::format("a GPU solves only square systems, but this one is {} x {}", a.rows, a.cols));
    }
    const Preconditioner named =
        hints.preconditioner ? Preconditioner::custom : options.preconditioner;
    const Team team(options.threads);
    core = std::make_unique<SolverCore<T>>(
        gpu::device_executor<T>(a.rows, options.method, named, team, stream),
        DistCsr<T>(a).owning(team), options, hints);
  }

  void update(const Rows<T>& a) {
    gpu::check_current(device);
    stream = nullptr;  // that of the last solve may be gone
    core->update(DistCsr<T>(a).owning(core->team()));
  }

  int device = gpu::current_device();
  Stream stream = nullptr;
  std::unique_ptr<SolverCore<T>> core;
};

template <DeviceScalar T>
Solver<T>::Solver(const Csr<T>& a, const SolverOptions& options, const SolverHints<T>& hints)
    : state_(std::make_unique<State>(rows_of(a), options, hints)) {}

template <DeviceScalar T>
Solver<T>::Solver(const CsrView<T>& a, const SolverOptions& options, const SolverHints<T>& hints)
    : state_(std::make_unique<State>(CheckedRows<T>(a, Team(options.threads)).rows(), options,
                                     hints)) {}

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

template <DeviceScalar T>
void Solver<T>::update(const Csr<T>& a) {
  state_->update(rows_of(a));
}

template <DeviceScalar T>
void Solver<T>::update(const CsrView<T>& a) {
  state_->update(CheckedRows<T>(a, state_->core->team()).rows());
}

template class Solver<float>;
template class Solver<double>;

}  // namespace treadle::cuda
