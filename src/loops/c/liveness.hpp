#pragma once

#include "loops/c/syntax.hpp"

namespace treadle::loops {

/// Whether code outside `region` may read the value that the region leaves in `variable`.
bool is_read_after(const Function& function, Span region, const Variable& variable);

/// Whether no code outside `region` can reach the elements of a local array, or those of the memory
/// that the function allocates for a pointer.
bool serves_only(const Function& function, Span region, const Variable& array);

}  // namespace treadle::loops
