// The declarations on which the meaning of a function's code rests.
#pragma once

#include <vector>

#include "loops/c/preprocessor.hpp"

namespace treadle::loops {

/// One for each name that `function` uses, and for each size of a type.
std::vector<Reliance> reliances_of(CXCursor function, const Preprocessor& preprocessor);

/// Those that it declares, and whose text needs none of its variables.
std::vector<LocalType> local_types_of(CXCursor function, const Preprocessor& preprocessor);

}  // namespace treadle::loops
