// Which code has its text to itself, and so may be replaced there. A macro shares its text among
// all that it makes.
#pragma once

#include "loops/c/syntax.hpp"

namespace treadle::loops {

/// Sets `owns_span` throughout the body of a function.
void mark_owners_of_text(Syntax& body);

}  // namespace treadle::loops
