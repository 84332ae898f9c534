// What a solve says about itself. Later releases append enumerators and members.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace treadle {

enum class Method : std::uint8_t {
  automatic,
  cg,  ///< conjugate gradients, for symmetric or Hermitian definite matrices
};

enum class Preconditioner : std::uint8_t {
  automatic,
  none,
  jacobi,  ///< divides by the diagonal
};

/// Why a solve ended.
enum class Reason : std::uint8_t {
  converged,
  max_iterations,
  stagnation,  ///< rounding keeps the true residual above the tolerance
  indefinite,  ///< the matrix is not definite, as the method needs
  singular,    ///< the matrix is singular, or nearly so, and b is not in its range
  overflow,    ///< the solution, or a step towards it, does not fit the scalar type
  stopped,     ///< the caller's callback asked for it
};

/// The enumerator as the command line spells it: "auto", "cg", "max-iterations".
std::string_view name(Method method);
std::string_view name(Preconditioner preconditioner);
std::string_view name(Reason reason);

struct Report {
  /// True only if the residual, recomputed from the returned x, meets the tolerance.
  bool converged = false;
  Reason reason = Reason::max_iterations;
  std::int64_t iterations = 0;
  /// |b - A x| / |b| in the 2-norm, recomputed from the returned x.
  double residual = 0;
  /// The method's running estimate of `residual`, at the start and after each iteration.
  std::vector<double> history;

  /// What ran; never `automatic`.
  Method method = Method::automatic;
  Preconditioner preconditioner = Preconditioner::automatic;

  /// Sentences for people, which a later release may word differently: why each choice was made,
  /// and how the solve ended, with what to try if it failed.
  std::vector<std::string> choices;
  std::string message;
};

}  // namespace treadle
