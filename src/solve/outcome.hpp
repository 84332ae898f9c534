// The sentences that say how a solve ended.
#pragma once

#include <optional>
#include <string>

#include <treadle/solve/solver.hpp>

#include "solve/tolerance.hpp"

namespace treadle::detail {

/// What the message needs beyond the Report.
struct Circumstances {
  const SolverOptions& options;
  Tolerance tolerance;
  double equilibrated_residual;
  std::optional<double> least_residual;  ///< that any x can have, where that is known
  double load = 1;                       ///< see Iteration
};

/// How the solve ended and, if it failed, what to try.
std::string describe(const Report& report, const Circumstances& circumstances);

}  // namespace treadle::detail
