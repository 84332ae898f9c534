#pragma once

#include <vector>

#include "loops/plan/bands.hpp"
#include "loops/schedule/freedom.hpp"

namespace treadle::loops {

/// With neighbours joined where that saves a pass over their data.
std::vector<Band> fused(const Problem& problem, const std::vector<Band>& bands, const Level& level);

}  // namespace treadle::loops
