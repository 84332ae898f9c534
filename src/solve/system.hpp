// The caller's matrix, as the judge of a solve needs it, wherever its vectors live.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "krylov/lsmr.hpp"
#include "layout/portion.hpp"
#include "solve/precise_matrix.hpp"
#include "solve/stage.hpp"

namespace treadle::detail {

/// With `weighted`, the cycle's residual and the matrix have each row multiplied by its weight.
enum class RowScaling : std::uint8_t { plain, weighted };

/// CG and MINRES need the symmetry that weights would spoil, and factors have scales of their own.
constexpr bool takes_weights(Method method) {
  return !is_lanczos(method) && !is_direct(method);
}

/// Vectors may lie on a device, so only the system reads or writes them. They are this rank's
/// segments, and whatever takes one is collective.
template <Scalar T>
class System {
 public:
  /// A work vector, on loan while it lives.
  using Loan = std::shared_ptr<T>;

  System(const System&) = delete;
  System& operator=(const System&) = delete;
  virtual ~System() = default;

  const Facts& facts() const { return facts_; }
  const Portion& portion() const { return portion_; }
  const Ranks& ranks() const { return portion_.ranks(); }

  virtual std::int64_t own_rows() const = 0;
  virtual std::int64_t own_cols() const = 0;
  virtual Loan vector_like_b() const = 0;
  virtual Loan vector_like_x() const = 0;
  /// Frees the work vectors that are not on loan.
  virtual void trim() const = 0;

  /// Of the rows, or for least squares of the columns.
  virtual const Real<T>* weights() const = 0;
  /// Only where the goal is to refine.
  const PreciseMatrix<T>& precise() const { return *precise_; }

  /// A vector where the host can read it, which may be a copy in `held`.
  virtual const T* on_host(const T* vector, Buffer<T>& /*held*/) const { return vector; }
  /// Has `write` set every element of a vector, or of a stand-in for it on the host.
  virtual void set_on_host(T* vector, const std::function<void(T*)>& write) const { write(vector); }

  // For vectors like x.
  virtual void clear(T* x) const = 0;
  virtual void copy(const T* from, T* to) const = 0;

  /// r = from / unit, scaled by rows. It may be in place.
  virtual void scale(const T* from, T* r, Real<T> unit, RowScaling scaling) const = 0;
  virtual Wide<T> mean_of(const T* r) const = 0;
  virtual Norms norms_of(const T* r) const = 0;
  /// Throws an Error that names the first element that is not. The segment starts at `first`.
  virtual void check_is_finite(std::string_view name, std::span<const T> vector,
                               std::int64_t first) const = 0;

  /// Gives x the values that boundary rows leave no choice about.
  virtual void settle(const T* b, T* x) const = 0;
  /// r = b - A x with the caller's own A, summed in double precision.
  virtual void residual(const T* b, const T* x, T* r) const = 0;
  /// Takes out of r what no method can reduce.
  virtual void make_reducible(T* r) const = 0;
  /// The larger of |r| over the norm of |A| |x| + |b|, and the same with the rows weighted. For a
  /// square matrix with entries.
  virtual double backward_error(const T* b, const T* x, const T* r) const = 0;

  /// `rows` are those of the matrix that the methods see, or null if they are not at hand.
  /// `lu_flops` is what an earlier ordering has shown, or 0.
  virtual Stage<T> make_stage(const Rung& rung, const Rows<T>* rows, const Wishes<T>& wishes,
                              double lu_flops) const = 0;
  /// Runs one cycle. Only LSMR gives the monitor a gradient; the others give 1. For least squares,
  /// `gradient` may hold A' r times the columns' weights, as extra precision gives it. A null
  /// pointer cannot say that it is absent, since a rank may own no column.
  virtual Ending run_method(const Stage<T>& stage, RowScaling scaling, const Cycle<T>& cycle,
                            std::optional<const T*> gradient, const LsmrMonitor& monitor) const = 0;

 protected:
  System(const Facts& facts, Portion portion) : facts_(facts), portion_(std::move(portion)) {}

  Facts facts_;
  Portion portion_;
  std::unique_ptr<const PreciseMatrix<T>> precise_;
};

}  // namespace treadle::detail
