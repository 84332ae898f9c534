// What a solve sets out to reach, what it came to, and the sentence that says so.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <treadle/solve/report.hpp>

#include "solve/tolerance.hpp"

namespace treadle::detail {

struct Goal {
  Tolerance tolerance;
  std::int64_t max_iterations;
};

struct Outcome {
  Reason reason;
  Norms residual;  ///< recomputed from x, relative to the norms of b
  std::vector<double> history;

  std::int64_t iterations() const { return std::ssize(history) - 1; }
};

/// How the solve ended and, if it failed, what to try.
std::string describe(const Outcome& outcome, const Goal& goal, Preconditioner preconditioner);

}  // namespace treadle::detail
