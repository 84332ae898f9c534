// The sentences that say how a solve ended.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <treadle/solve/solver.hpp>

#include "solve/facts.hpp"
#include "solve/tolerance.hpp"

namespace treadle::detail {

/// What the message needs beyond the Report.
struct Circumstances {
  const SolverOptions& options;
  Goal goal;
  double equilibrated_residual;
  std::optional<double> least_residual;  ///< that any x can have, where that is known
  double load = 1;                       ///< see Iteration
  bool is_not_unique = false;
};

/// What is known of the matrix, and of how x is judged.
std::vector<std::string> findings_of(const Facts& a, const Circumstances& circumstances);

/// How the solve ended and, if it failed, what to try.
std::string describe(const Report& report, const Circumstances& circumstances);

}  // namespace treadle::detail
