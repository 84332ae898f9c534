// New loops count in `long`. But compilers cannot step an address along `(int)j`, so an innermost
// loop that would have that cast counts in `int`, as the user's does.
#pragma once

#include <functional>

#include "loops/emit/scope.hpp"

namespace treadle::loops {

/// Whether `body` is just statements, of which one casts the counter to the `int` that it stands
/// for. The user's own loop then takes each of its values, and the one after the last.
bool is_cast_to_int(isl::ast_node body, const Counting& counting, const Scope& scope);

/// Of the loop that `scope` has entered, under its `pragma`.
Lines print_with_int(Scope scope, const Counting& counting, Lines pragma,
                     const std::function<Lines(const Scope&)>& print_body);

}  // namespace treadle::loops
