// When a residual is small enough.
#pragma once

#include <algorithm>
#include <cmath>

namespace treadle::detail {

/// The 2-norm of a vector, and its 2-norm after each element is multiplied by the weight of its row
/// (see row_weights.hpp). A few huge rows can dominate the first, but not the second.
struct Norms {
  double plain = 0;
  double equilibrated = 0;
};

struct Tolerance {
  /// The two relative residuals of an ordinary system differ by a small factor either way. With
  /// this much room, the equilibrated one costs iterations only where rows are really hidden.
  static constexpr double kEquilibratedSlack = 10;

  double rtol;
  double atol;
  double epsilon;  ///< of the scalar type

  /// Every row is within `atol` if the norm is, so that test needs no second opinion.
  bool is_met(const Norms& r, const Norms& b) const {
    return r.plain <= atol || (r.plain / b.plain <= rtol &&
                               r.equilibrated <= kEquilibratedSlack * rtol * b.equilibrated);
  }

  /// How many times too large the residual is, where no rtol below epsilon is worth aiming for.
  double excess(const Norms& r, const Norms& b) const {
    const double relative =
        std::fmax(r.plain / b.plain, r.equilibrated / b.equilibrated / kEquilibratedSlack);
    return std::fmin(relative / std::max(rtol, epsilon), r.plain / atol);
  }
};

}  // namespace treadle::detail
