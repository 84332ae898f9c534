// What the text of `if (rank(x) < rank(key)) { key = x; ... }` must be like, if threads are to take
// that branch more often than the original does.
#pragma once

#include "loops/c/syntax.hpp"

namespace treadle::loops {

/// Whether `challenger` is `incumbent` with the new value of `store` in place of its target.
bool is_rival(const Syntax& challenger, const Syntax& incumbent, const Syntax& store);

/// Whether the key, once stored, compares as its value did.
bool keeps_its_rank(const Syntax& store, const Syntax& incumbent);

/// Whether `incumbent` uses `key` only as a whole subscript, whose type does not matter.
bool is_only_a_subscript(const Syntax& key, const Syntax& incumbent);

/// Whether `value` cannot fail wherever `challenger` has just been evaluated.
bool is_safe_after(const Syntax& value, const Syntax& challenger);

}  // namespace treadle::loops
