// The checks that the model alone cannot write, because they depend on indices or pointers in
// memory.
#pragma once

#include "loops/emit/guard.hpp"

namespace treadle::loops {

/// Whether only data tell which memory the nest touches of it.
bool needs_inspection(const Array& array);

/// For the pairs in `guard.apart` that need one, and the stretches of the schedule's loops. Also
/// fills in `guard.reaches`. Throws a Refusal if no inspection can tell.
void add_inspections(const Nest& nest, const Node& schedule, Guard& guard);

}  // namespace treadle::loops
