// The automatic choice: the attempts to make, from the likely fastest to the surest.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <treadle/solve/solver.hpp>

#include "solve/properties.hpp"
#include "solve/stopping.hpp"
#include "solve/traits.hpp"

namespace treadle::detail {

inline constexpr double kNoLimit = HUGE_VAL;

struct Attempt {
  Method method;
  Preconditioner preconditioner;
  /// In cycles on one core, as cost_model.hpp counts them. A factorisation is not begun if it would
  /// take more. An iteration is given up once the rest of it seems to, or to take more than
  /// factors.
  double budget;
  std::string why;
  bool only_if_indefinite = false;
  double patience = 1;  ///< an iteration may take so many times what factors would
};

inline bool may_factor(const SolverOptions& options) {
  return options.method == Method::automatic && options.preconditioner == Preconditioner::automatic;
}

/// Never empty. Every attempt has the method and the preconditioner that the options name.
std::vector<Attempt> plan_attempts(const Properties& a, const SolverOptions& options,
                                   const StoppingCriterion& criterion, bool has_near_null);

}  // namespace treadle::detail
