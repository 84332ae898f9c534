// The sizes for which the bounds of the new loops cannot overflow.
#pragma once

#include "loops/emit/guard.hpp"

namespace treadle::loops {

/// Adds a check on each parameter whose type has values that would overflow `long` in `ast`.
void limit_parameters(const Nest& nest, const isl::ast_node& ast, Guard& guard);

}  // namespace treadle::loops
