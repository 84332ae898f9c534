// Times a product in each storage format, on matrices that are made to suit it.
#pragma once

#include <treadle/model/machine.hpp>
#include <treadle/sparse/csr.hpp>

namespace treadle::detail {

/// Like a mesh in a good order. Its speed is the typical one.
Csr<double> mesh_like(std::int64_t rows);

/// On one core, over `typical`, which is in the format planner's cycles a second.
decltype(Machine::formats) measure_formats(double typical);

}  // namespace treadle::detail
