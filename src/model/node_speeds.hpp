#pragma once

#include <treadle/model/machine.hpp>

namespace treadle::detail {

/// On exactly 1 to `cores` threads. Counts between powers of two are interpolated.
std::vector<CoreSpeed> measure_cores(int cores);

}  // namespace treadle::detail
