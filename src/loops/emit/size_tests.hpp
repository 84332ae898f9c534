// The conditions that keep a small job away from threads. Each is empty if it would always hold.
#pragma once

#include <string>

#include "loops/emit/expressions.hpp"
#include "loops/schedule/schedule.hpp"

namespace treadle::loops {

/// In double.
std::string product_of(const Expressions& expressions, const std::vector<isl::pw_aff>& extents);

/// That one run of `loop` repays its threads.
std::string repays_threads(const Expressions& expressions, const Loop& loop);
/// That the nest is large enough for a planned schedule with threads to beat the original loops.
std::string repays_schedule(const Nest& nest, const Node& schedule);

}  // namespace treadle::loops
