#pragma once

#include <clang-c/Index.h>

namespace treadle::loops {

/// Whether a call of `function` depends on its arguments alone and changes nothing but errno: it is
/// from <math.h>, has the attribute `const`, or has a body that shows as much.
bool is_pure_function(CXCursor function);

/// Whether the code has no effect on other memory than it is given, and reads no global variable.
bool keeps_to_itself(CXCursor code);

}  // namespace treadle::loops
