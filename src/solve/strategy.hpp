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
  /// take more, and an iteration is given up once the rest of it seems to.
  double budget;
  std::string why;
  bool only_if_indefinite = false;
};

/// Never empty. Every attempt has the method and the preconditioner that the options name.
std::vector<Attempt> plan_attempts(const Properties& a, const SolverOptions& options,
                                   const StoppingCriterion& criterion);

}  // namespace treadle::detail
