#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <treadle/core/enumerations.hpp>
#include <treadle/core/error.hpp>
#include <treadle/core/scalar.hpp>
#include <treadle/sparse/csr.hpp>

namespace treadle {

enum class CholeskyOrdering : std::uint8_t {
  automatic,   ///< the likelier of the two, and the other too where it could pay
  least_fill,  ///< whichever of the two gives fewer entries
  amd,         ///< approximate minimum degree
  metis,       ///< nested dissection, in the manner of METIS
};

std::string_view name(CholeskyOrdering ordering);

struct CholeskyOptions {
  CholeskyOrdering ordering = CholeskyOrdering::automatic;
  /// The most that `CholeskyCost::bytes` may be. By default, what RAM, `ulimit` and the container
  /// leave.
  std::optional<std::int64_t> max_memory = std::nullopt;
  int threads = 0;  ///< 0: as many as this process may use
  /// Gets the share of a factorisation that is done, on the calling thread. What it throws ends the
  /// factorisation, and reaches the caller.
  std::function<void(double)> on_factoring = nullptr;
};

/// What the analysis foresees.
struct CholeskyCost {
  std::int64_t entries = 0;  ///< of L, with its diagonal
  double operations = 0;     ///< real additions and multiplications to compute it
  std::int64_t bytes = 0;    ///< that computing and keeping it take, besides the analysis
  CholeskyOrdering ordering = CholeskyOrdering::amd;  ///< `amd` or `metis`
};

/// P A P' = L L', for a symmetric or Hermitian positive definite A with both triangles stored.
///
/// It owns its data, and results have the same bits at any thread count. Any number of threads may
/// call its const functions at once. After a move it may only be assigned to or destroyed.
template <Scalar T>
class Cholesky {
 public:
  /// Analyses and factors.
  explicit Cholesky(const Csr<T>& a, const CholeskyOptions& options = {});
  explicit Cholesky(const CsrView<T>& a, const CholeskyOptions& options = {});

  /// Only orders the matrix and finds the cost, in memory of about the matrix's own size. Throws
  /// Error if it is not square, not finite or not symmetric.
  static Cholesky analyse(const Csr<T>& a, const CholeskyOptions& options = {});
  static Cholesky analyse(const CsrView<T>& a, const CholeskyOptions& options = {});

  Cholesky(Cholesky&&) noexcept;
  Cholesky& operator=(Cholesky&&) noexcept;
  ~Cholesky();

  /// Factors a matrix. One with the pattern that was last analysed reuses that analysis, and the
  /// memory of the last factor.
  ///
  /// Throws Error as `analyse` does, or if the factor does not fit; nothing has then changed.
  /// After NotPositiveDefinite there is no factor until the next call.
  void factor(const Csr<T>& a);
  void factor(const CsrView<T>& a);

  CholeskyCost cost() const;

  /// b and x each hold `vectors` vectors, one after another. They may be the same array, and must
  /// not overlap otherwise. Bad input throws Error and leaves x as it was. A solution too large
  /// for T throws Error too, once it has been written.
  void solve(std::span<const T> b, std::span<T> x, std::int64_t vectors = 1) const;

  /// With G = P' L P, so that A = G G': x = inv(G) b, and x = inv(G') b. The second turns
  /// independent standard normal values into a sample whose covariance is inv(A).
  void solve_lower(std::span<const T> b, std::span<T> x, std::int64_t vectors = 1) const;
  void solve_upper(std::span<const T> b, std::span<T> x, std::int64_t vectors = 1) const;

  /// The natural logarithm of the determinant of A.
  double log_determinant() const;

 private:
  class State;
  explicit Cholesky(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace treadle
