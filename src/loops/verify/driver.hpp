#pragma once

#include <vector>

#include "loops/c/source.hpp"

namespace treadle::loops {

/// Those of the folder driver: a C program that calls `tl_trial`, which harness.hpp writes for one
/// nest. Its last line of output is the verdict, and it ends with status 0 if the versions agree.
std::vector<Source> driver_files();

}  // namespace treadle::loops
