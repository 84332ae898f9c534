// What the driver must know of a nest's data to make up some that suit it.
#pragma once

#include <set>
#include <string>

#include "loops/model/nest.hpp"

namespace treadle::loops {

/// In the form that driver/tl_harness.h describes. It leaves out pointers.
std::string layout_of(const Nest& nest, const Type& element);

/// The arrays that tell where an inner loop or a stretch starts, as the row starts of CSR do.
std::set<int> arrays_of_offsets(const Nest& nest);

}  // namespace treadle::loops
