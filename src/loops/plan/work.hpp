// Estimates of how many statement instances run, as functions of the sizes.
#pragma once

#include <vector>

#include "loops/schedule/freedom.hpp"

namespace treadle::loops {

/// The sides of a box around some instances. Their product bounds the count.
using Extents = std::vector<isl::pw_aff>;

/// The source loops of a statement that still vary inside the `outer` loops, by depth.
std::vector<int> varying_loops(int statement, const isl::set& instances,
                               const std::vector<Position>& outer);
/// The lengths of those loops, and the statement's weights.
Extents extents_of(const Nest& nest, int statement, const isl::set& instances,
                   const std::vector<Position>& outer);
/// Whether their product stays under `work` at any sizes.
bool is_always_under(const Extents& extents, std::int64_t work);

}  // namespace treadle::loops
