#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "solve/solver_core.hpp"

namespace treadle::detail {

/// A solver on the host, with one for the adjoint that is made when it is first needed. On several
/// ranks all calls are collective.
template <Scalar T>
class TwoWaySolver : public SolverCore<T> {
 public:
  using SolverCore<T>::SolverCore;

  Report solve_with(Operation operation, std::span<const T> b, std::span<T> x,
                    const SolveOptions& options) const;
  std::vector<Report> solve_block(std::span<const T> b, std::span<T> x, std::int64_t vectors,
                                  Operation operation, const SolveOptions& options) const;

  /// Updates the solver, and forgets the one for the adjoint.
  void take(const DistCsr<T>& a);

 private:
  const SolverCore<T>& adjoint() const;

  mutable std::mutex mutex_;
  mutable std::unique_ptr<SolverCore<T>> adjoint_;
};

}  // namespace treadle::detail
