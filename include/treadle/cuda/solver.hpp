#pragma once

#include <memory>
#include <span>

#include <treadle/cuda/stream.hpp>
#include <treadle/solve/solver.hpp>

namespace treadle::cuda {

/// A treadle::Solver that iterates on the current device, and is judged in the same way.
/// It takes a square matrix from the host's memory, any Krylov method but LSMR, and the
/// preconditioners `none`, `jacobi`, `chebyshev` and `amg`; by default it chooses between Jacobi
/// and multigrid. The hints are in the host's memory, and hold no preconditioner. `max_memory` is
/// of the device.
///
/// It owns its data, and takes one solve at a time. After a move it may only be assigned to or
/// destroyed.
template <DeviceScalar T>
class Solver {
 public:
  explicit Solver(const Csr<T>& a, const SolverOptions& options = {},
                  const SolverHints<T>& hints = {});
  explicit Solver(const CsrView<T>& a, const SolverOptions& options = {},
                  const SolverHints<T>& hints = {});

  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;
  ~Solver();

  /// Follows the work that is queued on the stream, and returns when x is complete.
  Report solve(Stream stream, std::span<const T> b, std::span<T> x,
               const SolveOptions& options = {});

  /// As treadle::Solver::update. The device must have room for the old matrix beside the new.
  void update(const Csr<T>& a);
  void update(const CsrView<T>& a);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace treadle::cuda
