#pragma once

#include <vector>

#include "loops/model/reference.hpp"

namespace treadle::loops {

/// Marks what each iteration fills before it reads it; see `Array::Scratch`. The nest must be one
/// loop around one statement, whose references these are.
void find_scratch_arrays(Nest& nest, const std::vector<Reference>& references);

}  // namespace treadle::loops
