// The caller's matrix or operator on the processors, as the methods and their judge need it.
#pragma once

#include <optional>

#include "krylov/host_space.hpp"
#include "precond/jacobi.hpp"
#include "solve/examination.hpp"
#include "solve/system_on.hpp"

namespace treadle::detail {

/// Makes the product of a rank's rows in another layout, for the methods to use.
template <Scalar T>
using LayOut = std::function<LinearMap<T>(const Rows<T>&, const Portion&)>;

template <Scalar T>
class HostSystem final : public SystemOn<HostSpace<T>, T> {
 public:
  using Scaling = DiagonalScaling<T>;
  using System<T>::ranks;

  HostSystem(Examination<T>& a, const Team& team, const LayOut<T>& lay_out = nullptr);
  HostSystem(const LinearOperator<T>& a, const Team& team);

  /// The matrix stays at its address. Takes from `a` all but its rows.
  void update(Examination<T>& a);

  const Team& team() const { return team_; }
  const HostSpace<T>& range() const override { return range_; }
  const HostSpace<T>& domain() const override { return facts_.is_square() ? range_ : domain_; }
  const Real<T>* weights() const override { return weights_.each.data(); }
  /// A power of two near the largest entry.
  Real<T> size() const { return power_of_two_below<Real<T>>(weights_.largest_entry); }

  /// The matrix that the methods see, which an operator does not have.
  const SpreadMatrix<T>& matrix() const { return matrix_; }
  Target<T> target(const Rows<T>& rows) const {
    return {rows, matrix_.multiplier(), facts_.hermitian, team_, portion_};
  }
  void multiply(const T* x, T* y) const;
  Partial<HostSpace<T>, 1> multiply_dot(const T* x, T* y) const;
  void multiply_adjoint(const T* x, T* y) const;

  /// Extends an inverse of the matrix that the methods see to the caller's own.
  void approximate_inverse(const Inverse<T>& inner, const T* r, T* z) const;

  Norms norms_of(const T* r) const override;
  void check_is_finite(std::string_view name, std::span<const T> vector,
                       std::int64_t first) const override;
  void settle(const T* b, T* x) const override { boundary_.settle(b, x); }
  void residual(const T* b, const T* x, T* r) const override;
  void make_reducible(T* r) const override;
  double backward_error(const T* b, const T* x, const T* r) const override;
  Stage<T> make_stage(const Rung& rung, const Rows<T>* rows, const Wishes<T>& wishes,
                      double lu_flops) const override;
  Ending run_method(const Stage<T>& stage, RowScaling scaling, const Cycle<T>& cycle,
                    std::optional<const T*> gradient, const LsmrMonitor& monitor) const override;

 private:
  using Base = SystemOn<HostSpace<T>, T>;
  using Base::facts_;
  using Base::portion_;
  using Base::weighted_norms;

  /// x with its ghosts, which `held` has if there are any.
  const T* with_ghosts(const T* x, Buffer<T>& held) const;

  Team team_;
  HostSpace<T> range_;
  HostSpace<T> domain_;
  LinearOperator<T> operator_;  // the caller's, or the matrix in another layout
  SpreadMatrix<T> matrix_;
  std::optional<Csr<T>> given_;  // where `matrix_` differs, or its sums are not precise enough
  bool is_condensed_ = false;
  Weights<T> weights_;
  Buffer<Real<T>> row_weights_;  // for least squares with heavy rows
  Boundary<T> boundary_;
};

}  // namespace treadle::detail
