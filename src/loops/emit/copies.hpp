// Gives each thread its own copy of an array on the heap: of scratch space, or to add into.
#pragma once

#include <functional>
#include <vector>

#include "loops/emit/guard.hpp"
#include "loops/emit/scope.hpp"

namespace treadle::loops {

std::vector<int> arrays_with_copies(const Nest& nest, const Loop& loop);

/// Of the loop that `scope` has entered. It runs on one thread if the copies cannot be allocated,
/// and with `is_thrifty` on no more than its work repays copies for.
Lines print_with_copies(Scope scope, const Counting& counting, const Guard& guard, bool is_thrifty,
                        const std::function<Lines(const Scope&)>& print_body);

}  // namespace treadle::loops
