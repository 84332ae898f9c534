#pragma once

#include <string>
#include <vector>

#include "loops/schedule/freedom.hpp"

namespace treadle::loops {

struct SerialLoop {
  const Syntax* code = nullptr;
  std::string reason;  ///< and what the programmer could change
};

/// The loops of the text that can have no threads, and lie in none that can. Outermost first.
std::vector<SerialLoop> serial_loops(const Problem& problem);

}  // namespace treadle::loops
