// Divides the regions of a file into nests, and code that must stay as it is.
#pragma once

#include <cstdint>
#include <vector>

#include "loops/model/nest.hpp"

namespace treadle::loops {

struct Findings {
  std::vector<Nest> nests;
  std::vector<Refusal> refusals;
};

/// Searches the marked regions or, in a function without any, all of it and every level.
Findings find_nests(const IslContext& context, const TranslationUnit& unit, bool reassociate);

}  // namespace treadle::loops
