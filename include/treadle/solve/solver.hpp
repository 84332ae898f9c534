#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include <treadle/core/scalar.hpp>
#include <treadle/solve/report.hpp>
#include <treadle/sparse/csr.hpp>

namespace treadle {

/// A solve has converged when |b - A x| <= max(rtol |b|, atol).
struct SolverOptions {
  Method method = Method::automatic;
  Preconditioner preconditioner = Preconditioner::automatic;
  std::optional<double> rtol = std::nullopt;  ///< by default 1e-8, or 1e-4 in single precision
  double atol = 0;
  /// By default 10 a row, and at least 100,000.
  std::optional<std::int64_t> max_iterations = std::nullopt;
  int threads = 0;  ///< 0: as many as this process may use
};

struct SolveProgress {
  std::int64_t iterations = 0;
  double residual = 0;  ///< the method's running estimate of |b - A x| / |b|
};

struct SolveOptions {
  /// Starts from the values in x. Otherwise x is output only, and the start is zero.
  bool x_is_guess = false;
  /// Called on the solving thread after each iteration. Returning false stops the solve.
  std::function<bool(const SolveProgress&)> progress = nullptr;
};

/// Solves A x = b for any number of right-hand sides.
///
/// It owns its data, and results have the same bits at any thread count. Any number of threads may
/// call `solve` at once. After a move it may only be assigned to or destroyed.
template <Scalar T>
class Solver {
 public:
  /// Throws Error unless the matrix is square, finite, and symmetric (Hermitian) up to rounding.
  explicit Solver(const Csr<T>& a, const SolverOptions& options = {});
  explicit Solver(const CsrView<T>& a, const SolverOptions& options = {});

  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;
  ~Solver();

  /// Bad input throws Error and leaves x as it was. Failing to converge is a Report, and x then
  /// holds the last iterate. b and x must not overlap.
  Report solve(std::span<const T> b, std::span<T> x, const SolveOptions& options = {}) const;

  /// Takes a matrix of the same size with new values, and keeps what it can of the set-up. A
  /// matrix that is refused leaves the solver as it was.
  void update(const Csr<T>& a);
  void update(const CsrView<T>& a);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace treadle
