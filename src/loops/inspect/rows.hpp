// Shows at run time that no row behind a table of pointers overlaps memory that is written.
#pragma once

#include <string>
#include <vector>

#include "loops/emit/guard.hpp"

namespace treadle::loops {

/// For each dimension of the table, the subscripts whose rows the nest touches.
std::vector<Reach> box_of_rows(const Nest& nest, int rows, const isl::set& known);

/// Calls TL_ADD_RANGE for each row in `box` that the nest may touch.
Lines ranges_of_rows(const Nest& nest, int rows, const isl::set& known,
                     const std::vector<Reach>& box);

/// An expression of several lines, which sorts the ranges that `ranges` adds and compares them.
std::string check_of_ranges(const Lines& ranges);

}  // namespace treadle::loops
