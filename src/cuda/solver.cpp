#include <treadle/cuda/solver.hpp>

#include <fmt/core.h>

#include <treadle/core/error.hpp>

#include "cuda/system.hpp"
#include "solve/one_solve.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/csr/checked_rows.hpp"

namespace treadle::cuda {

using namespace detail;

namespace {

/// Refuses what needs the processor.
template <DeviceScalar T>
Wishes<T> device_wishes(const Pattern& a, SolverOptions options) {
  using enum Preconditioner;
  if (a.rows != a.cols) {
    throw Error(
        fmt::format("a GPU solves only square systems, but this one is {} x {}", a.rows, a.cols));
  }
  if (is_direct(options.method) || options.method == Method::lsmr) {
    throw Error(fmt::format(
        "{} does not run on a GPU; cg, pipelined-cg, minres, bicgstab, gmres and fgmres do",
        name(options.method)));
  }
  Preconditioner& preconditioner = options.preconditioner;
  if (preconditioner == automatic) preconditioner = jacobi;
  if (preconditioner != none && preconditioner != jacobi && preconditioner != chebyshev) {
    throw Error(fmt::format("{} does not run on a GPU; none, jacobi and chebyshev do",
                            name(preconditioner)));
  }
  return wishes_for<T>({.rows = a.rows, .cols = a.cols}, a.cols, options, {});
}

}  // namespace

template <DeviceScalar T>
struct Solver<T>::State {
  State(const Rows<T>& a, const SolverOptions& options)
      : wishes(device_wishes<T>(a, options)),
        team(options.threads),
        given(copy_of(a, team)),
        examined(rows_of(given), {}, wishes.options, team),
        system(gpu::make_system(examined, team, stream)),
        stages(*system, wishes) {
    stages.first_usable(nullptr);
  }

  int device = gpu::current_device();
  Stream stream = nullptr;
  Wishes<T> wishes;
  Team team;
  Csr<T> given;  // for the set-up of later stages
  Examination<T> examined;
  std::unique_ptr<System<T>> system;
  Stages<T> stages;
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
    report = solve_with(state_->stages, b, x, options);
  } catch (...) {
    gpu::wait_for(stream);  // the next solve may take the work vectors to another stream
    throw;
  }
  gpu::wait_for(stream);
  if (report.reason == Reason::too_slow || report.reason == Reason::breakdown) {
    report.message += " Multigrid and factors, which are stronger, run only on the processor.";
  } else if (report.reason == Reason::singular) {
    report.message += " That method runs only on the processor.";
  }
  return report;
}

template class Solver<float>;
template class Solver<double>;

}  // namespace treadle::cuda
