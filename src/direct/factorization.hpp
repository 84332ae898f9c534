#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "direct/dense/pivot.hpp"
#include "direct/rank.hpp"
#include "dist/dist_csr.hpp"
#include "dist/operator.hpp"

namespace treadle::detail {

struct DirectOptions {
  Team team;
  /// The cycles on one core that the factors may take, with `solves` solves and as many residuals.
  double budget = HUGE_VAL;
  double solves = 1;
  double product_cycles = 0;
  std::optional<std::int64_t> max_memory = std::nullopt;

  // For Cholesky: see FactorOptions.
  int sign = 1;
  IfNegligible remedy = IfNegligible::refuse;
  double rounding = 0;

  // For LU.
  double scale = 1;  ///< a power of two near the largest entry
  /// Rows, in the natural numbering, whose diagonal entry is doubled. One in each pure Neumann
  /// component makes it regular, and changes no solution for a b that sums to zero, but for a
  /// constant.
  std::vector<std::int64_t> grounds;
};

/// What an analysis foresees.
struct FactorCost {
  double entries = 0;
  double operations = 0;  ///< additions and multiplications, where a complex one counts as one
  double cycles = 0;      ///< as the budget counts them
  double bytes = 0;       ///< on this rank
};

/// Throws Declined if the cost is over the budget, or does not fit in memory.
void check_affordable(const FactorCost& cost, const DirectOptions& options);

/// What the factors show of the matrix.
struct RankReport {
  Rank rank = Rank::full;
  bool is_singular = false;  ///< to working precision; only for a square matrix
  bool is_damped = false;    ///< they leave out the least singular values
};

/// A direct method, used as `analyse`, `factor`, and then `solve` any number of times. As an
/// operator it is the inverse of A, or the pseudoinverse.
template <Scalar T>
class Factorization : public Operator<T> {
 public:
  /// Orders the matrix, in memory of about its own size. It may stop short once the cost is sure to
  /// be over the budget.
  virtual FactorCost analyse() = 0;

  /// Throws Declined, or NotPositiveDefinite. Until it returns, the matrix is borrowed.
  virtual void factor() = 0;

  /// Takes new values, and keeps the analysis. After false, the object is of no further use.
  virtual bool refactor(const DistCsr<T>& /*a*/) { return false; }

  virtual void solve(const T* b, T* x) const = 0;

  /// Only for a tall matrix: x = (A' A)^-1 C^-1 g, where C brings the columns of A to length 1.
  virtual void solve_normal(const T* /*g*/, T* /*x*/) const {
    throw std::logic_error("these factors solve no normal equations");
  }

  virtual RankReport rank() const { return {}; }

  /// What the factors came to, as a sentence, where there is something to say.
  virtual std::string describe() const { return {}; }

  void apply(const T* b, T* x) const final { solve(b, x); }

 protected:
  explicit Factorization(const DistCsr<T>& a)
      : Operator<T>(a.column_map.owned(), a.row_map.owned()) {}
};

template <Scalar T>
using AnyFactorization = std::unique_ptr<Factorization<T>>;

/// Takes a matrix in one process (see `make_gathered`). Factors are in double precision, whatever T
/// is.
template <Scalar T>
using FactorizationFactory = AnyFactorization<T> (*)(const DistCsr<T>& a,
                                                     const DirectOptions& options);

/// For a Hermitian matrix that is definite with the sign of the options.
template <Scalar T>
AnyFactorization<T> make_cholesky(const DistCsr<T>& a, const DirectOptions& options);

/// For any matrix with a row and a column.
template <Scalar T>
AnyFactorization<T> make_lu(const DistCsr<T>& a, const DirectOptions& options);

/// For a tall or wide matrix of full rank, whose short side is small, and not zero.
template <Scalar T>
AnyFactorization<T> make_qr(const DistCsr<T>& a, const DirectOptions& options);

/// What `make` gives for a matrix in one process. On several ranks the root gathers the matrix and
/// factors it alone, like PETSc's PCTELESCOPE; all calls are then collective, and to be made within
/// `together`. Throws Declined if the root cannot hold it.
template <Scalar T>
AnyFactorization<T> make_gathered(FactorizationFactory<T> make, const DistCsr<T>& a,
                                  const DirectOptions& options);

}  // namespace treadle::detail
