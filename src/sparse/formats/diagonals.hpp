// Whole diagonals, for stencils on a grid. No index is stored, only a bit for each place on a
// diagonal; a constant diagonal is one value; and in a symmetric matrix a lower diagonal reads the
// values of its mirror image.
#pragma once

#include <vector>

#include "sparse/formats/candidate.hpp"

namespace treadle::detail {

/// Nothing, unless the entries lie on few diagonals.
template <std::floating_point T>
std::vector<Candidate<T>> offer_diagonals(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
