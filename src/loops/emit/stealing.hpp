// Balances uneven iterations by work stealing. A thread starts on the share that a static schedule
// gives it, and so keeps the data that it has in its cache from the loops before and after.
#pragma once

#include <functional>

#include "loops/emit/scope.hpp"

namespace treadle::loops {

/// Of the loop that `scope` has entered. Its threads may need no more than reduction clauses.
Lines print_with_stealing(Scope scope, const Counting& counting,
                          const std::function<Lines(const Scope&)>& print_body);

}  // namespace treadle::loops
