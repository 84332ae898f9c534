// New loops count in `long`. But compilers cannot step an address along `(int)j`, so an innermost
// loop that would have that cast counts in `int` where its bounds allow.
#pragma once

#include <functional>

#include "loops/emit/scope.hpp"

namespace treadle::loops {

/// Whether `body` is just statements, of which one casts the counter to `int`.
bool is_cast_to_int(isl::ast_node body, const Counting& counting, const Scope& scope);

/// Both forms of the loop that `scope` has entered, each under `pragma`.
Lines print_in_both_widths(const Scope& scope, const Counting& counting, const Lines& pragma,
                           const std::function<Lines(const Scope&)>& print_body);

}  // namespace treadle::loops
