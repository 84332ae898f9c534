#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "solve/executor.hpp"
#include "solve/prepared_matrix.hpp"
#include "solve/refinement/precise_matrix.hpp"
#include "solve/setup.hpp"

namespace treadle::detail {

/// With `weighted`, the cycle's residual and the matrix have each row multiplied by its weight.
enum class RowScaling : std::uint8_t { plain, weighted };

/// CG and MINRES need the symmetry that weights would spoil, and factors have scales of their own.
inline bool takes_weights(Method method) {
  return !is_lanczos(method) && !is_direct(method);
}

/// Makes the product of a matrix in another layout than by rows, for the methods to use.
template <Scalar T>
using ProductFactory = std::function<AnyOperator<T>(const DistCsr<T>&)>;

/// The caller's matrix or operator on a back end, with the vector operations that the drivers need.
///
/// Vectors are this rank's segments in the back end's memory, and whatever takes one is collective.
template <Scalar T>
class System {
 public:
  /// Takes from `a` all but its entries. `refines` is that of the stopping criterion.
  System(AnyExecutor<T> executor, PreparedMatrix<T>& a, bool refines,
         const ProductFactory<T>& lay_out);
  System(AnyExecutor<T> executor, const LinearOperator<T>& a);

  /// In one process on the host, the stored matrix stays at its address.
  void update(PreparedMatrix<T>& a, bool refines);

  const Properties& properties() const { return properties_; }
  const Executor<T>& executor() const { return *executor_; }
  const AnySpace<T>& range() const { return executor_->range(); }
  const AnySpace<T>& domain() const { return executor_->domain(); }
  const IndexMap& row_map() const { return row_map_; }
  const IndexMap& column_map() const { return column_map_; }
  const Communicator& comm() const { return row_map_.comm(); }

  std::int64_t own_nonzeros() const { return matrix_ ? matrix_->nonzeros() : 0; }
  /// Whether tuning the matrix makes a second copy (see deferred_matrix.hpp).
  bool is_deferred() const { return is_deferred_; }
  /// Of the rows, or for least squares of the columns; on the host.
  std::span<const Real<T>> weights() const { return weights_.each; }
  /// A power of two near the largest entry.
  Real<T> scale() const { return power_of_two_below<Real<T>>(weights_.largest_entry); }
  /// Only where x is to be refined.
  const PreciseMatrix<T>& precise() const { return *precise_; }
  /// The caller's own matrix, or else the adjoint of the caller's operator, which borrows this.
  DistCsr<T> given() const { return given_ ? *given_ : matrix_->entries(); }
  LinearOperator<T> callers_adjoint() const;
  /// What the methods see. Without `entries`, they are read back from the stored matrix.
  PrecondMatrix<T> matrix(const DistCsr<T>* entries) const;

  // For vectors like x.
  void clear(T* x) const { domain().run(steps::Clear<T>{x}); }
  void copy(const T* from, T* to) const { domain().run(steps::Scale<T>{to, from}); }

  /// r = from / unit, scaled by rows. It may be in place.
  void normalise(const T* from, T* r, Real<T> unit, RowScaling scaling) const;
  Wide<T> mean_of(const T* r) const;
  Norms norms_of(const T* r) const;

  /// Gives x its values in the Dirichlet rows, which are zeros without a b.
  void impose_dirichlet(const T* b, T* x) const;
  /// r = b - A x with the caller's own A, summed in double precision.
  void residual(const T* b, const T* x, T* r) const;
  /// Takes out of r what no method can reduce: its Dirichlet rows, and the constant null space.
  void project_residual(T* r) const;
  /// The larger of |r| over the norm of |A| |x| + |b|, and the same with the rows weighted. For a
  /// square matrix with entries.
  double backward_error(const T* b, const T* x, const T* r) const;
  /// z = M r for the caller's own A, given an M for the one that the methods see.
  void precondition(const Operator<T>& m, const T* r, T* z) const;
  /// Improves that z by factors in single precision, until it is as good as others would make it.
  void refine_fully(const Operator<T>& m, const T* r, T* z) const;

  /// Runs one cycle. For least squares, `gradient` may hold A' r times the columns' weights, as
  /// extra precision gives it. A null pointer cannot say that it is absent, since a rank may own no
  /// column.
  Status iterate(const Setup<T>& setup, RowScaling scaling, const Cycle<T>& cycle,
                 std::optional<const T*> gradient, const Monitor& monitor) const;

 private:
  const Operator<T>& op() const { return shell_ ? *shell_ : *matrix_; }
  void set_weights(Weights<T> weights, Buffer<Real<T>> row_weights);
  Status iterate_lsmr(const Setup<T>& setup, RowScaling scaling, Cycle<T> cycle,
                      std::optional<const T*> gradient, const Monitor& monitor) const;

  AnyExecutor<T> executor_;
  Properties properties_;
  IndexMap row_map_;
  IndexMap column_map_;
  ProductFactory<T> lay_out_;
  bool is_deferred_ = false;
  AnyMatrix<T> matrix_;              // null for the caller's operator
  AnyOperator<T> shell_;             // that operator, or the matrix in another layout
  std::optional<DistCsr<T>> given_;  // where `matrix_` differs, or its sums are not precise enough
  ResidualKernel<T> wide_residual_;  // likewise
  std::unique_ptr<const PreciseMatrix<T>> precise_;
  Weights<T> weights_;
  Buffer<Real<T>> row_weights_;  // for least squares with heavy rows
  std::vector<DirichletRow<T>> dirichlet_;
  // The last three, where steps can read them.
  std::shared_ptr<const Real<T>> mirrored_weights_;
  std::shared_ptr<const Real<T>> mirrored_row_weights_;
  std::shared_ptr<const DirichletRow<T>> mirrored_dirichlet_;
};

}  // namespace treadle::detail
