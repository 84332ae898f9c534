// A Factorization with the interface of Eigen's sparse solvers.
#pragma once

#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include <treadle/direct/factorization.hpp>
#include <treadle/eigen/arrays.hpp>

// NOLINTBEGIN(readability-identifier-naming): the names are Eigen's
namespace treadle {

/// It reads the `Triangle` of a Hermitian matrix, Eigen::Lower or Eigen::Upper, or for 0 the whole
/// of any square one. As in Eigen, a failure is told by `info`; a solution is then all NaN.
template <class SparseMatrix, int Triangle>
class EigenFactorization
    : public Eigen::SparseSolverBase<EigenFactorization<SparseMatrix, Triangle>> {
 public:
  using MatrixType = SparseMatrix;
  using Scalar = typename MatrixType::Scalar;
  using RealScalar = typename MatrixType::RealScalar;
  using StorageIndex = typename MatrixType::StorageIndex;
  static constexpr int ColsAtCompileTime = MatrixType::ColsAtCompileTime;
  static constexpr int MaxColsAtCompileTime = MatrixType::MaxColsAtCompileTime;

  class Turned;

  EigenFactorization() = default;
  explicit EigenFactorization(const MatrixType& a) { compute(a); }

  /// A change takes effect after the next `compute` or `analyzePattern`.
  FactorizationOptions& options() { return options_; }

  EigenFactorization& compute(const MatrixType& a) {
    analyzePattern(a);
    factorize(a);
    return *this;
  }

  /// The ordering depends on values, which need not be there yet. So the next `factorize` makes it,
  /// and later ones keep it while the pattern stays.
  void analyzePattern(const MatrixType& a) {
    factors_.reset();
    begin_with(a);
  }

  void factorize(const MatrixType& a) {
    begin_with(a);
    is_factored_ = attempt([&] {
      const Csr<Scalar> csr = whole(a);
      if (factors_) {
        factors_->update(csr);
      } else {
        factors_.emplace(csr, options_);
      }
    });
    // Only a solve says why the matrix is singular.
    if (is_factored_) attempt([&] { factors_->solve({}, {}, {.vectors = 0}); });
  }

  /// Of the last factorisation or solve: NumericalIssue for a singular matrix, else InvalidInput.
  Eigen::ComputationInfo info() const { return outcome().first; }
  std::string lastErrorMessage() const { return outcome().second; }

  Eigen::Index rows() const { return rows_; }
  Eigen::Index cols() const { return cols_; }

  /// For `transpose().solve(b)`. They borrow this.
  Turned transpose() const { return {*this, Operation::transpose}; }
  Turned adjoint() const { return {*this, Operation::adjoint}; }

  /// These throw Error if there are no factors. The first also gives the inertia, and more.
  const Factorization<Scalar>& factors() const {
    if (!is_factored_) throw Error("there are no factors: compute or factorize must succeed first");
    return factors_.value();  // NOLINT(*-optional-access): value() checks
  }
  Scalar signDeterminant() const { return factors().log_determinant().sign; }
  RealScalar logAbsDeterminant() const {
    return static_cast<RealScalar>(factors().log_determinant().log_abs);
  }
  RealScalar absDeterminant() const { return std::exp(logAbsDeterminant()); }
  Scalar determinant() const { return signDeterminant() * absDeterminant(); }

  /// What `solve` comes to once it is assigned.
  template <class Rhs, class Dest>
  void _solve_impl(const Rhs& b, Dest& x) const {
    solve_with(Operation::plain, b, x);
  }

 private:
  using Dense = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;
  using Outcome = std::pair<Eigen::ComputationInfo, std::string>;

  void begin_with(const MatrixType& a) {
    rows_ = a.rows();
    cols_ = a.cols();
    is_factored_ = false;
    this->m_isInitialized = true;
    record({});
  }

  Csr<Scalar> whole(const MatrixType& a) const {
    if constexpr (Triangle != 0) {
      if (a.rows() == a.cols())
        return from_eigen(MatrixType(a.template selfadjointView<Triangle>()), {options_.threads});
    }
    return from_eigen(a, {options_.threads});
  }

  template <class Rhs, class Dest>
  void solve_with(Operation operation, const Eigen::MatrixBase<Rhs>& b, Dest& x) const {
    if (is_factored_) record({});
    x = solved(operation, b);
  }

  template <class Rhs, class Dest>
  void solve_with(Operation operation, const Eigen::SparseMatrixBase<Rhs>& b, Dest& x) const {
    constexpr Eigen::Index kPanel = 16;  // columns that are dense at a time
    if (is_factored_) record({});
    const Eigen::SparseMatrix<Scalar, Eigen::ColMajor, StorageIndex>& given = b.derived();
    Eigen::SparseMatrix<Scalar, Eigen::ColMajor, StorageIndex> found(cols_, given.cols());
    for (Eigen::Index j = 0; j < given.cols(); j += kPanel) {
      const Eigen::Index width = std::min(kPanel, given.cols() - j);
      found.middleCols(j, width) = solved(operation, given.middleCols(j, width)).sparseView();
    }
    x = found;
  }

  Dense solved(Operation operation, Dense block) const {
    const auto substitute = [&] {
      factors().solve(as_span(block), as_span(block), {operation, block.cols()});
    };
    // The cause of a failed factorisation stays on record.
    if ((is_factored_ || info() == Eigen::Success) && attempt(substitute)) return block;
    return Dense::Constant(cols_, block.cols(), std::numeric_limits<RealScalar>::quiet_NaN());
  }

  template <class Work>
  bool attempt(const Work& work) const {
    try {
      work();
      return true;
    } catch (const SingularMatrix& error) {
      record({Eigen::NumericalIssue, error.what()});
    } catch (const NotPositiveDefinite& error) {
      record({Eigen::NumericalIssue, error.what()});
    } catch (const Error& error) {
      record({Eigen::InvalidInput, error.what()});
    }
    return false;
  }

  void record(Outcome outcome) const {
    const std::scoped_lock lock(mutex_);
    outcome_ = std::move(outcome);
  }
  Outcome outcome() const {
    const std::scoped_lock lock(mutex_);
    return outcome_;
  }

  FactorizationOptions options_{.expected_solves = kManySolves};
  std::optional<Factorization<Scalar>> factors_;
  bool is_factored_ = false;
  Eigen::Index rows_ = 0;
  Eigen::Index cols_ = 0;
  mutable std::mutex mutex_;  // since threads may solve at once
  mutable Outcome outcome_{Eigen::Success, ""};
};

template <class SparseMatrix, int Triangle>
class EigenFactorization<SparseMatrix, Triangle>::Turned : public Eigen::SparseSolverBase<Turned> {
 public:
  using MatrixType = SparseMatrix;
  using Scalar = typename MatrixType::Scalar;
  using StorageIndex = typename MatrixType::StorageIndex;
  static constexpr int ColsAtCompileTime = MatrixType::ColsAtCompileTime;
  static constexpr int MaxColsAtCompileTime = MatrixType::MaxColsAtCompileTime;

  Turned(const EigenFactorization& of, Operation operation) : of_(of), operation_(operation) {
    this->m_isInitialized = true;
  }

  Eigen::Index rows() const { return of_.cols(); }
  Eigen::Index cols() const { return of_.rows(); }

  template <class Rhs, class Dest>
  void _solve_impl(const Rhs& b, Dest& x) const {
    of_.solve_with(operation_, b, x);
  }

 private:
  const EigenFactorization& of_;
  Operation operation_;
};

/// In the place of Eigen::SparseLU. Treadle chooses the ordering, and L D L' for a symmetric
/// matrix.
template <class SparseMatrix, class Ordering = void>
using EigenLU = EigenFactorization<SparseMatrix, 0>;

/// In the place of Eigen::SimplicialLDLT. It pivots, so the matrix need not be definite.
template <class SparseMatrix, int Triangle = Eigen::Lower, class Ordering = void>
using EigenLDLT = EigenFactorization<SparseMatrix, Triangle>;

}  // namespace treadle
// NOLINTEND(readability-identifier-naming)
