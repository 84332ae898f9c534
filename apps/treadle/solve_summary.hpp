// A Report in words and fields.
#pragma once

#include <string>

#include <treadle/solve/report.hpp>

#include "summary.hpp"

namespace treadle::cli {

struct SolveTimes {
  double setup = 0;
  double solve = 0;
};

/// "cg with amg: converged after 12 iterations", "lu: skipped, out-of-memory"
std::string step_text(const Choice& choice);
/// "converged after 12 iterations", "not solved: too-slow after 90 iterations"
std::string result_text(const Report& report);

void add_report(const Report& report, const SolveTimes& times, Summary& summary);

}  // namespace treadle::cli
