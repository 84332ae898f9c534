// When a residual is small enough.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/scalar.hpp"

namespace treadle::detail {

/// About the square root of epsilon. It is the rtol of an operator, and where only atol is named.
template <Scalar T>
inline constexpr double kDefaultRtol = kIsSingle<T> ? 1e-4 : 1e-8;

/// 0 / 0 counts as 0.
inline double ratio(double part, double whole) {
  return part == 0 ? 0 : part / whole;
}

/// The sizes of a residual r.
struct Norms {
  double plain = 0;
  /// With each element multiplied by the weight of its row (see row_weights.hpp), so that a few
  /// huge rows cannot dominate. For least squares it is |A' r| with A's columns of length 1.
  double equilibrated = 0;
  double gradient = 0;  ///< only for least squares: |A' r| over the size of A
  double by_rows = 0;   ///< only for least squares with heavy rows: |r| with those scaled down

  Norms over(const Norms& b) const {
    return {ratio(plain, b.plain), ratio(equilibrated, b.equilibrated),
            ratio(gradient, b.gradient)};
  }
};

struct Tolerance {
  /// The two relative residuals of an ordinary system differ by a small factor either way. With
  /// this much room, the equilibrated one costs iterations only where rows are really hidden.
  static constexpr double kEquilibratedSlack = 10;

  double rtol;
  double atol;
  double epsilon;  ///< of the scalar type
  bool least_squares;

  /// Every row is within `atol` if the norm is, so that test needs no weights.
  bool is_met(const Norms& r, const Norms& b) const {
    return r.plain <= atol ||
           (std::isfinite(r.plain) && judged(r, b) <= rtol && weighted(r, b) <= rtol);
  }

  /// The normal equations square the condition number. So least squares also aims for an r that is
  /// small in every row, or else orthogonal to every column.
  bool is_reached(const Norms& r, const Norms& b) const {
    return is_met(r, b) && (!least_squares || excess(r, b) <= 1);
  }

  /// How many times too large the residual is, where no rtol below epsilon is worth aiming for.
  double excess(const Norms& r, const Norms& b) const {
    double relative = std::fmax(judged(r, b), weighted(r, b));
    if (least_squares) {
      const double small =
          std::fmax(ratio(r.plain, b.plain), ratio(r.by_rows, b.by_rows) / kEquilibratedSlack);
      relative = std::fmax(relative, std::fmin(small, ratio(r.equilibrated, r.plain)));
    }
    return std::fmin(relative / std::max(rtol, epsilon), r.plain / atol);
  }

  /// Whether it is the rows that the plain norm hides that keep r from being small enough.
  bool hides_rows(const Norms& r, const Norms& b) const {
    return !least_squares && weighted(r, b) > judged(r, b);
  }

 private:
  double judged(const Norms& r, const Norms& b) const {
    return least_squares ? ratio(r.gradient, b.gradient) : ratio(r.plain, b.plain);
  }
  static double weighted(const Norms& r, const Norms& b) {
    return ratio(r.equilibrated, b.equilibrated) / kEquilibratedSlack;
  }
};

struct StoppingCriterion {
  Tolerance tolerance;
  std::int64_t max_iterations;
  /// x is judged by its error (see refinement.hpp), and `tolerance` only starts that off.
  bool refines = false;
};

}  // namespace treadle::detail
