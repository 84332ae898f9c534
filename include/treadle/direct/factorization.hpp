#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <treadle/core/enumerations.hpp>
#include <treadle/core/error.hpp>
#include <treadle/core/scalar.hpp>
#include <treadle/direct/inertia.hpp>
#include <treadle/sparse/csr.hpp>
#include <treadle/sparse/matrix.hpp>

namespace treadle {

enum class FactorKind : std::uint8_t {
  automatic,  ///< the first of the others that suits the matrix
  cholesky,   ///< for a Hermitian positive definite matrix
  ldlt,       ///< for a symmetric or a Hermitian one
  lu,         ///< for any square one
};

std::string_view name(FactorKind kind);
/// Every enumerator, in order.
std::span<const FactorKind> factor_kinds();

/// As `expected_solves`, where nobody has counted them.
inline constexpr std::int64_t kManySolves = 100;

struct FactorizationOptions {
  FactorKind kind = FactorKind::automatic;
  /// Refines each solution until it is accurate. Without that, it is as good as the factors are.
  bool refine = true;
  /// Lets the factors be in single precision where that pays, and refinement makes up for it.
  bool mixed_precision = true;
  /// About how many right-hand sides will come for each matrix. Many favour double precision.
  std::int64_t expected_solves = 1;
  /// The bytes that the factors may take. By default, what RAM, `ulimit` and the container leave.
  std::optional<std::int64_t> max_memory = std::nullopt;
  /// Gets the share of a factorisation that is done, on the calling thread. What it throws ends the
  /// factorisation, and reaches the caller.
  std::function<void(double)> on_factoring = nullptr;
  int threads = 0;  ///< 0: as many as this process may use
};

/// What the analysis foresees. Pivots that must be delayed add to it.
struct FactorizationCost {
  std::int64_t entries = 0;  ///< of L, or of L and U, with the diagonal
  double operations = 0;     ///< real additions and multiplications
  std::int64_t bytes = 0;    ///< that computing and keeping them take, besides copies of the matrix
  bool is_single_precision = false;
};

struct SubstitutionOptions {
  Operation operation = Operation::plain;
  std::int64_t vectors = 1;  ///< in each of b and x, one after another
};

/// The determinant is sign exp(log_abs). That of a singular matrix has the sign 0.
template <Scalar T>
struct LogDeterminant {
  T sign = 1;
  double log_abs = 0;
};

/// The factors of a square sparse matrix, with both triangles stored if it is symmetric.
///
/// It owns its data, and results have the same bits at any thread count. Any number of threads may
/// call its const functions at once. After a move it may only be assigned to or destroyed.
template <Scalar T>
class Factorization {
 public:
  /// Analyses and factors. A singular matrix is no error until it is solved with.
  explicit Factorization(const Csr<T>& a, const FactorizationOptions& options = {});
  explicit Factorization(const CsrView<T>& a, const FactorizationOptions& options = {});

  /// Only finds the cost, in memory of about the matrix's own size; `update` then factors. Throws
  /// Error if the matrix is not square, not finite, or lacks the symmetry of the kind that is
  /// named.
  static Factorization analyse(const Csr<T>& a, const FactorizationOptions& options = {});
  static Factorization analyse(const CsrView<T>& a, const FactorizationOptions& options = {});

  Factorization(Factorization&&) noexcept;
  Factorization& operator=(Factorization&&) noexcept;
  ~Factorization();

  /// Factors a matrix. One with the last pattern and symmetry reuses the analysis and the memory.
  ///
  /// If it throws as `analyse` does, nothing has changed. After NotPositiveDefinite, or an Error
  /// for factors that do not fit, there are no factors until the next call.
  void update(const Csr<T>& a);
  void update(const CsrView<T>& a);

  /// A copy of the one that it last took.
  Csr<T> matrix() const;

  /// Never `automatic`. A Hermitian matrix is `ldlt` until its factors show it to be definite.
  FactorKind kind() const;
  FactorizationCost cost() const;

  /// b and x may be the same array, and must not overlap otherwise. Bad input throws Error, and a
  /// singular matrix SingularMatrix; x is then as it was. It also throws Error if a solution is too
  /// large for T, or if rounding leaves it no digit.
  void solve(std::span<const T> b, std::span<T> x, const SubstitutionOptions& options = {}) const;

  /// If the matrix is singular to working precision: a row, from 0, that depends on others.
  std::optional<std::int64_t> singular_row() const;

  /// Throws Error unless the matrix is Hermitian, and the kind is not `lu`.
  Inertia inertia() const;

  /// These two factor the matrix again if they need other factors, such as in double precision.
  LogDeterminant<T> log_determinant() const;
  /// Throws SingularMatrix.
  std::vector<T> inverse_diagonal() const;

 private:
  class State;
  explicit Factorization(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace treadle
