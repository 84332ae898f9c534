// What a solve says about itself. Later releases append enumerators and members.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <treadle/core/enumerations.hpp>
#include <treadle/direct/inertia.hpp>

namespace treadle {

enum class Method : std::uint8_t {
  automatic,
  cg,            ///< conjugate gradients, for symmetric or Hermitian definite matrices
  minres,        ///< for any symmetric or Hermitian matrix
  gmres,         ///< restarted, for any square matrix
  fgmres,        ///< the same, with a preconditioner that may differ from call to call
  bicgstab,      ///< for any square matrix, in little memory
  lsmr,          ///< least squares, for a matrix of any shape
  lu,            ///< pivoted factors and iterative refinement, for a matrix of any shape
  cholesky,      ///< a factor and iterative refinement, for positive definite matrices
  pipelined_cg,  ///< as cg, with one global sum an iteration, which the product hides
  qr,            ///< a dense triangle and iterative refinement, for least squares with a short side
  ldlt,          ///< a pivoted factor and iterative refinement, for symmetric or Hermitian matrices
};

enum class Preconditioner : std::uint8_t {
  automatic,
  none,
  jacobi,        ///< divides by the diagonal; for LSMR, by the norms of the columns
  block_jacobi,  ///< inverts small blocks on the diagonal
  chebyshev,     ///< a polynomial in the Jacobi-scaled matrix
  sgs,           ///< symmetric Gauss-Seidel
  ic0,           ///< incomplete Cholesky factors
  ilu0,          ///< incomplete LU factors
  amg,           ///< algebraic multigrid
  schur,         ///< block elimination, for saddle points
  custom,        ///< the caller's own
};

/// Why a solve, or a step of one, ended.
enum class Reason : std::uint8_t {
  converged,
  max_iterations,
  stagnation,     ///< rounding leaves x no digit, or keeps the residual above a named tolerance
  indefinite,     ///< the matrix is not definite, as the method needs
  singular,       ///< the matrix is singular, or nearly so, and b is not in its range
  overflow,       ///< the solution, or a step towards it, does not fit the scalar type
  stopped,        ///< the caller's callback asked for it
  breakdown,      ///< the method cannot go on, though another might
  too_slow,       ///< given up, or not begun, because it would take too long
  out_of_memory,  ///< not begun, or given up, because it does not fit
};

/// The enumerator as the command line spells it: "auto", "block-jacobi", "max-iterations".
std::string_view name(Method method);
std::string_view name(Preconditioner preconditioner);
std::string_view name(Reason reason);

/// Those that can be asked for by name, starting with `automatic`.
std::span<const Method> methods();
std::span<const Preconditioner> preconditioners();

/// One step of a solve: a method that was tried, or skipped.
struct Choice {
  Method method = Method::automatic;
  Preconditioner preconditioner = Preconditioner::automatic;
  bool skipped = false;
  Reason reason = Reason::converged;
  std::int64_t iterations = 0;
  double residual = 0;  ///< as in the Report, when the step ended
  std::string why;      ///< it was chosen
  std::string detail;   ///< what its set-up came to, or would have taken; may be empty
  double seconds = 0;   ///< on the clock, with its set-up unless an earlier solve has counted that
};

/// Its sentences are for people, and a later release may word them differently.
struct Report {
  /// True only if x is accurate or, with a tolerance named, its recomputed residual meets that.
  bool converged = false;
  Reason reason = Reason::max_iterations;
  std::int64_t iterations = 0;  ///< of all steps together
  /// |b - A x| / |b| in the 2-norm, recomputed from the returned x.
  double residual = 0;
  /// |A' (b - A x)| / |A' b|, for a matrix that is not square. A named tolerance applies to it.
  std::optional<double> normal_residual = std::nullopt;
  /// |b - A x| over the norm of |A| |x| + |b|, where rounding has kept a solve from converging.
  std::optional<double> backward_error = std::nullopt;
  /// The methods' running estimate of `residual`, at the start and after each iteration.
  std::vector<double> history;

  /// Of the last step that ran; never `automatic`.
  Method method = Method::automatic;
  Preconditioner preconditioner = Preconditioner::automatic;

  std::vector<std::string> findings;  ///< about the matrix, on which the choices rest
  std::vector<Choice> choices;        ///< in order
  std::string message;                ///< how the solve ended, with what to try if it failed

  /// Of the largest error in any independent part of x, over that part's largest value. There is
  /// none where the residual is the test, nor for an x that is one of many, but for a constant.
  std::optional<double> error_estimate = std::nullopt;

  /// Of a Hermitian matrix, if the last step that ran was `cholesky` or `ldlt`.
  std::optional<Inertia> inertia = std::nullopt;

  /// Whether an accurate solve has found that the rank is not full. A square or tall system then
  /// has many solutions. An iteration may converge to one without finding that.
  bool rank_deficient = false;
};

}  // namespace treadle
