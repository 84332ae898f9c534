// The direct methods, as the solver sees them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <treadle/direct/inertia.hpp>

#include "direct/cost.hpp"
#include "direct/rank.hpp"
#include "direct/symmetry.hpp"
#include "dist/dist_csr.hpp"
#include "dist/operator.hpp"

namespace treadle::detail {

struct DirectOptions {
  Team team;
  Limits limits = {};
  std::function<void(double)> on_progress = nullptr;  ///< see NumericOptions

  // For Cholesky: see DecompositionOptions.
  int sign = 1;
  double rounding = 0;  ///< epsilon of the entries, if they come from a lower precision

  // For the others.
  bool is_hermitian = false;  ///< or else, for L D L', symmetric
  double scale = 1;           ///< a power of two near the largest entry
  /// Rows, in the natural numbering, whose diagonal entry is doubled. One in each pure Neumann
  /// component makes it regular, and changes no solution for a b that sums to zero, but for a
  /// constant.
  std::vector<std::int64_t> grounds;
};

/// What the factors show of the matrix.
struct RankReport {
  Rank rank = Rank::full;
  bool is_singular = false;  ///< to working precision; only for a square matrix
  bool is_damped = false;    ///< they leave out the least singular values
  bool is_rough = false;     ///< they are in single precision, and a solve needs refinement
  std::optional<Inertia> inertia = std::nullopt;  ///< by Cholesky or L D L', of a Hermitian matrix
};

/// A direct method, used as `analyse`, `factor`, and then `solve` any number of times. As an
/// operator it is the inverse of A, or the pseudoinverse.
template <Scalar T>
class DirectSolver : public Operator<T> {
 public:
  /// Orders the matrix, in memory of about its own size. The bytes are those on this rank.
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

  /// The same factors as a solver for A', whose matrix is `a`; or null if they cannot serve.
  virtual std::unique_ptr<DirectSolver> for_adjoint(const DistCsr<T>& /*a*/) const {
    return nullptr;
  }

  virtual RankReport rank() const { return {}; }

  /// What the factors came to, as a sentence, where there is something to say.
  virtual std::string describe() const { return {}; }

  void apply(const T* b, T* x) const final { solve(b, x); }

 protected:
  explicit DirectSolver(const DistCsr<T>& a)
      : Operator<T>(a.column_map.owned(), a.row_map.owned()) {}
};

template <Scalar T>
using AnyDirectSolver = std::unique_ptr<DirectSolver<T>>;

/// Takes a matrix in one process (see `make_gathered`). Solves work in double precision, whatever T
/// is.
template <Scalar T>
using DirectFactory = AnyDirectSolver<T> (*)(const DistCsr<T>& a, const DirectOptions& options);

/// For a Hermitian matrix that is definite with the sign of the options.
template <Scalar T>
AnyDirectSolver<T> make_cholesky(const DistCsr<T>& a, const DirectOptions& options);

/// For a symmetric or Hermitian matrix.
template <Scalar T>
AnyDirectSolver<T> make_ldlt(const DistCsr<T>& a, const DirectOptions& options);

/// For any matrix with a row and a column.
template <Scalar T>
AnyDirectSolver<T> make_lu(const DistCsr<T>& a, const DirectOptions& options);

/// For a tall or wide matrix of full rank, whose short side is small, and not zero.
template <Scalar T>
AnyDirectSolver<T> make_qr(const DistCsr<T>& a, const DirectOptions& options);

/// What `make` gives for a matrix in one process. On several ranks the root gathers the matrix and
/// factors it alone, like PETSc's PCTELESCOPE; all calls are then collective, and to be made within
/// `together`. Throws Declined if the root cannot hold it.
template <Scalar T>
AnyDirectSolver<T> make_gathered(DirectFactory<T> make, const DistCsr<T>& a,
                                 const DirectOptions& options);

/// Takes the place of `make_gathered` for a square matrix, on ranks that can also factor it
/// together. It is the attribute of their Communicator.
template <Scalar T>
using DistributedFactory =
    std::function<AnyDirectSolver<T>(DirectFactory<T> on_root, Symmetry symmetry,
                                     const DistCsr<T>& a, const DirectOptions& options)>;

}  // namespace treadle::detail
