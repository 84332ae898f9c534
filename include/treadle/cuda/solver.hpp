#pragma once

#include <memory>
#include <span>

#include <treadle/cuda/stream.hpp>
#include <treadle/solve/solver.hpp>

namespace treadle::cuda {

/// A treadle::Solver that iterates on the current device, and is judged in the same way.
/// It takes a square matrix from the host's memory, any Krylov method but LSMR, and the
/// preconditioners `none`, `jacobi` (the default), `chebyshev` and `amg`. `max_memory` is of the
/// device.
///
/// It owns its data, and takes one solve at a time. After a move it may only be assigned to or
/// destroyed.
template <DeviceScalar T>
class Solver {
 public:
  explicit Solver(const Csr<T>& a, const SolverOptions& options = {});
  explicit Solver(const CsrView<T>& a, const SolverOptions& options = {});

  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;
  ~Solver();

  /// Follows the work that is queued on the stream, and returns when x is complete.
  Report solve(Stream stream, std::span<const T> b, std::span<T> x,
               const SolveOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace treadle::cuda
