#pragma once

#include <clang-c/Index.h>

#include <string>

namespace treadle::loops {

/// Whether a call of `function` depends on its arguments alone and changes nothing but errno: it is
/// from <math.h>, has the attribute `const`, or has a body that shows as much.
bool is_pure_function(CXCursor function);

/// Whether it names a function of <math.h> that can fail.
bool may_set_errno(const std::string& name);

}  // namespace treadle::loops
