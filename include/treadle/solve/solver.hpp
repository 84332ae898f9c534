#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <treadle/core/scalar.hpp>
#include <treadle/direct/cholesky.hpp>
#include <treadle/solve/report.hpp>
#include <treadle/sparse/csr.hpp>
#include <treadle/sparse/matrix.hpp>

namespace treadle {

/// With no tolerance named, a solve has converged when x is accurate: in each independent part of
/// the system to 1e-9 of its largest value (1e-4 in single precision), or else as far as its
/// conditioning allows. With one, and for an operator, it has when |b - A x| <= max(rtol |b|,
/// atol). A method or a preconditioner that is named here is never replaced.
struct SolverOptions {
  Method method = Method::automatic;
  Preconditioner preconditioner = Preconditioner::automatic;
  std::optional<double> rtol = std::nullopt;  ///< if needed, 1e-8, or 1e-4 in single precision
  double atol = 0;
  /// Of all steps together. By default 10 a row, and at least 100,000.
  std::optional<std::int64_t> max_iterations = std::nullopt;
  /// The bytes that a step may take besides the matrix, b and x. By default, what RAM, `ulimit`
  /// and the container leave.
  std::optional<std::int64_t> max_memory = std::nullopt;
  /// Of GMRES. By default 30, and doubled up to 240 while progress is poor.
  std::optional<int> restart = std::nullopt;
  /// About how many right-hand sides will come. The more, the longer a set-up is worth.
  std::int64_t expected_solves = 1;
  int threads = 0;  ///< 0: as many as this process may use
};

/// Sets y from x. It is called on the solving thread, and what it throws reaches the caller.
template <Scalar T>
using LinearMap = std::function<void(std::span<const T> x, std::span<T> y)>;

/// A matrix that is known only by its products.
template <Scalar T>
struct LinearOperator {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  LinearMap<T> multiply = nullptr;
  LinearMap<T> adjoint = nullptr;  ///< only LSMR needs it
  bool hermitian = false;          ///< or symmetric, if T is real
};

/// The points of a mesh, one after another: one for each node, or for each unknown.
struct Coordinates {
  std::span<const double> values;
  int dimensions = 3;
};

/// What the caller knows beyond the matrix, and functions of its own.
template <Scalar T>
struct SolverHints {
  /// Close to the inverse of A; for LSMR, to that of A' A. CG, MINRES and LSMR need it Hermitian
  /// and definite.
  LinearMap<T> preconditioner = nullptr;
  /// For multigrid: vectors that A nearly annihilates, such as the rigid motions of a solid, one
  /// after another. They are copied.
  std::span<const T> near_null = {};
  /// Gets the share of a factorisation that is done, on the thread that sets up or solves. What it
  /// throws ends the factorisation, and reaches the caller.
  std::function<void(double)> on_factoring = nullptr;
  /// In place of `near_null`, for a solid or a shell: multigrid makes its rigid motions from them.
  /// The unknowns may be stored node by node, or component by component. They are copied.
  Coordinates coordinates = {};
  /// Of `preconditioner`, for solves with the transpose or the adjoint of an A that is not
  /// Hermitian.
  LinearMap<T> adjoint_preconditioner = nullptr;
  /// The unknowns of a node, up to 6. By default multigrid finds that from the pattern or the
  /// points.
  int block_size = 0;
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
  /// These take the place of the solver's own for this call. Either makes the residual the test.
  std::optional<double> rtol = std::nullopt;
  std::optional<double> atol = std::nullopt;
};

/// Solves A x = b for any number of right-hand sides, by least squares if A is not square. Each
/// solve starts with the method that the last one succeeded with.
///
/// It owns its data, and results have the same bits at any thread count. Any number of threads may
/// call `solve` at once. After a move it may only be assigned to or destroyed.
template <Scalar T>
class Solver {
 public:
  /// Throws Error if the matrix is not finite, or does not suit what the options name. For
  /// `Method::cholesky` that includes a factor that does not fit, and NotPositiveDefinite.
  explicit Solver(const Csr<T>& a, const SolverOptions& options = {},
                  const SolverHints<T>& hints = {});
  explicit Solver(const CsrView<T>& a, const SolverOptions& options = {},
                  const SolverHints<T>& hints = {});
  explicit Solver(const LinearOperator<T>& a, const SolverOptions& options = {},
                  const SolverHints<T>& hints = {});

  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;
  ~Solver();

  /// Bad input throws Error and leaves x as it was. Failing to converge is a Report, and x then
  /// holds the best that was found. b and x must not overlap.
  Report solve(std::span<const T> b, std::span<T> x, const SolveOptions& options = {}) const;

  /// The same with the transpose or the adjoint of A. The first such solve sets that matrix up,
  /// with the factors of A if they can serve, or with the preconditioner of a Hermitian A.
  Report solve_transpose(std::span<const T> b, std::span<T> x,
                         const SolveOptions& options = {}) const;
  Report solve_adjoint(std::span<const T> b, std::span<T> x,
                       const SolveOptions& options = {}) const;

  /// For b and x that each hold `vectors` vectors, one after another. Each is solved in turn and
  /// gets a report; after one that the callback has stopped, the rest are left.
  std::vector<Report> solve_block(std::span<const T> b, std::span<T> x, std::int64_t vectors,
                                  Operation operation = Operation::plain,
                                  const SolveOptions& options = {}) const;

  /// z = M r, where M is the preconditioner, or the inverse by factors, that the next solve would
  /// start with. It is there for iterations of your own. Least squares has none, and throws Error.
  void precondition(std::span<const T> r, std::span<T> z) const;

  /// A copy of the one that it last took. A solver for an operator throws Error.
  Csr<T> matrix() const;

  /// Takes a matrix of the same size with new values. It keeps the method, the analysis of factors,
  /// and the multigrid aggregates until iterations degrade. A matrix that is refused leaves the
  /// solver as it was, unless only factoring it shows the fault: solves then throw the same error.
  void update(const Csr<T>& a);
  void update(const CsrView<T>& a);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace treadle
