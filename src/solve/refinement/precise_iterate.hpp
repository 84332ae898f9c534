// An x in double-double precision, and what its residual says about it.
//
// Rounding x to working precision leaves a residual of epsilon |A| |x|, which would hide the error
// in a weakly coupled region.
#pragma once

#include <cfloat>
#include <functional>
#include <vector>

#include "core/doubled.hpp"
#include "solve/refinement/precise_matrix.hpp"

namespace treadle::detail {

/// Each is taken in every independent part, and the worst counts.
struct Measures {
  /// In each part min(residual_error, gradient_error), or for a square system the first.
  double backward_error = 0;
  double residual_error = 0;  ///< the largest |r(i)| over the terms (|A| |x| + |b|)(i)
  /// The same with x as it is (Oettli and Prager); only where columns are unlike.
  double componentwise_error = 0;
  double gradient_error = 0;  ///< the same for A' r = 0; only for least squares
  /// (|r| + epsilon terms) / |b| in the maximum norm, with rows scaled to norm 1. Unlike a backward
  /// error, a huge x cannot make it small.
  double misfit = 0;
  double cancellation = 0;  ///< the terms over b, likewise
  double largest_r = 0;
  double largest_x = 0;  ///< at least each |b(i)| over the norm of its row

  friend Measures operator+(const Measures& a, const Measures& b) {
    return {std::max(a.backward_error, b.backward_error),
            std::max(a.residual_error, b.residual_error),
            std::max(a.componentwise_error, b.componentwise_error),
            std::max(a.gradient_error, b.gradient_error),
            std::max(a.misfit, b.misfit),
            std::max(a.cancellation, b.cancellation),
            std::max(a.largest_r, b.largest_r),
            std::max(a.largest_x, b.largest_x)};
  }
};

/// Vectors are this rank's segments on the host, and calls are collective.
template <Scalar T>
class PreciseIterate {
 public:
  /// Borrows `a` and `b`. Without a guess x is zero, as it is in any part where b is.
  PreciseIterate(const PreciseMatrix<T>& a, const T* b, const T* guess, bool least_squares);

  /// The errors are infinite if x does not fit in T.
  const Measures& measures() const { return measures_; }
  double residual_norm() const;
  /// The largest share of b that lies in the null space of a floating part.
  double floating_imbalance() const;

  /// The right-hand side of a correction: r, with each part scaled to about its norm to this
  /// `power`, so that no part hides another.
  void scale_residual(double power, T* r);
  /// For least squares: A' times that, with each column multiplied by its weight, over `unit`.
  void scale_gradient(const Real<T>* weights, double unit, T* gradient) const;
  /// Adds the correction that solves for it, and returns how large that is beside x.
  double add(const T* correction);

  void assign(const T* x);
  void round_to(T* x) const;

 private:
  using W = Wide<T>;
  using Values = Buffer<Doubled<W>>;
  using Side = Components::Side;

  struct Part {
    double b = 0;      // the largest |b(i)| over its row's norm
    double x = 0;      // the largest |x(j)|
    double terms = 0;  // the largest of |A| |x| + |b|
    double r = 0;      // the largest |r(i)|
    double unit = 1;   // of the correction at hand
  };

  template <class Change>
  double change_x(const Change& change);
  void evaluate(bool x_is_zero);
  void project_out_constants();
  void measure(const std::function<void(std::int64_t, std::int64_t)>& prepare);
  std::vector<double> measure_gradient();
  double row_weight(std::int64_t row) const {
    return a_.row_norms[row] > 0 ? 1 / std::max(a_.row_norms[row], DBL_MIN) : 1;
  }

  const PreciseMatrix<T>& a_;
  const T* b_;
  bool least_squares_;
  std::vector<Part> parts_;
  Values x_;  // with room for the ghosts
  Values r_;
  Buffer<double> terms_;
  Values gradient_;  // A' r, with r in units of its largest value in each part
  Measures measures_;
};

}  // namespace treadle::detail
