// The sentences that say how a solve ended.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <treadle/solve/solver.hpp>

#include "solve/properties.hpp"
#include "solve/stopping.hpp"

namespace treadle::detail {

/// What the message needs beyond the Report.
struct Diagnostics {
  const Properties& matrix;
  const SolverOptions& options;
  StoppingCriterion criterion;
  double equilibrated_residual;
  std::optional<double> least_residual;  ///< that any x can have, where that is known
  double load = 1;                       ///< see Iteration
};

/// What is known of the matrix, and of how x is judged.
std::vector<std::string> findings_of(const Report& report, const Diagnostics& diagnostics);

/// How the solve ended and, if it failed, what to try.
std::string describe(const Report& report, const Diagnostics& diagnostics);

}  // namespace treadle::detail
