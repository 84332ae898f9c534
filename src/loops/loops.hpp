// Analyses the loop nests of a C file, and rewrites them with OpenMP. docs/loops.md is the manual.
#pragma once

#include <string>
#include <vector>

#include <treadle/core/error.hpp>

#include "loops/c/source.hpp"
#include "loops/report.hpp"

namespace treadle::loops {

struct Request {
  Source source;
  std::vector<std::string> compiler_flags;  ///< such as -I and -D
  std::string function;                     ///< if empty, the regions that pragmas mark
  bool reassociate = false;                 ///< floating-point sums and products
  std::string steps;                        ///< if empty, a schedule is chosen
  bool takes_all = false;                   ///< every function that has a loop
  bool spares_small_nests = true;           ///< which then run their original loops
};

/// A step that would change the results. Other failures are a plain Error.
class IllegalStep : public Error {
 public:
  using Error::Error;
};

Explanation explain(const Request& request);
/// Of the deepest nest. Throws if there is none.
Diagram draw(const Request& request);
Rewriting rewrite(const Request& request);
/// Runs the C compiler that $CC names, or else cc.
Verification verify(const Request& request);

}  // namespace treadle::loops
