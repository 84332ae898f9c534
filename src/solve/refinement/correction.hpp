// One correction of iterative refinement: A d = r, solved in working precision and only so far.
#pragma once

#include <functional>
#include <optional>

#include "solve/convergence_rate.hpp"
#include "solve/refinement/precise_iterate.hpp"
#include "solve/system.hpp"

namespace treadle::detail {

struct CorrectionLimits {
  double depth;       ///< the factor by which the backward error is to fall
  Allowance allowed;  ///< iterations, see ConvergenceRate
  bool is_first;      ///< for this method
  /// Gets the share of the residual that an iteration has left, and says whether one more may
  /// follow.
  std::function<bool(double share)> goes_on;
};

/// Runs the method of `setup` on the residual of `x`, and trusts its recurrence. Returns why it has
/// fallen short, if it has: `stopped` if it was told to.
template <Scalar T>
std::optional<Reason> solve_for_correction(const System<T>& system, const Setup<T>& setup,
                                           PreciseIterate<T>& x, const CorrectionLimits& limits,
                                           T* correction);

}  // namespace treadle::detail
