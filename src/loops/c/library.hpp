// The functions of the C library whose effects are known.
#pragma once

#include <string>

#include "loops/c/syntax.hpp"

namespace treadle::loops {

/// Whether its value depends on its arguments alone, and it changes nothing but errno.
bool is_math_function(const std::string& name);
/// Whether it is the name of such a function without the ending f or l.
bool lacks_a_precision(const std::string& name);
bool may_set_errno(const std::string& name);

// Each of a call.
/// Of memcpy, memmove or memset.
bool is_memory_call(const Syntax& code);
/// Of a function that ends the program at once, as a failed `assert` does.
bool is_abort(const Syntax& code);
bool is_allocation(const Syntax& code);
bool is_release(const Syntax& code);

}  // namespace treadle::loops
