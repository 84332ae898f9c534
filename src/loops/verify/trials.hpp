#pragma once

#include <string>

#include "loops/loops.hpp"

namespace treadle::loops {

struct Verdict {
  bool agrees = false;
  std::string text;
};

/// What the compiler says against the rewritten file as a whole. Empty if it compiles with OpenMP.
std::string compiler_errors_in(const std::string& text, const Request& request);

/// Compiles a harness with the driver, and runs it. Throws if the compiler fails.
Verdict run_trials(const std::string& harness, const Request& request);

}  // namespace treadle::loops
