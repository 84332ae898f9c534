#pragma once

#include <string>

#include "loops/loops.hpp"
#include "loops/verify/process.hpp"

namespace treadle::loops {

struct Verdict {
  bool agrees = false;
  std::string text;
};

/// What the compiler says against the rewritten file as a whole. Empty if it compiles with OpenMP.
std::string compiler_errors_in(const std::string& text, const Request& request);

/// The driver, compiled once for all the nests of a file. Throws if the compiler fails.
class Trials {
 public:
  explicit Trials(const Request& request);

  Verdict run(const std::string& harness) const;

 private:
  const Request& request_;
  ScratchFolder folder_;
};

}  // namespace treadle::loops
