// The diagonal format (DIA), for stencils on a grid. It stores no indices, only a mask bit for each
// slot of a diagonal. A constant diagonal is one value, and in a symmetric matrix a subdiagonal
// shares the array of its superdiagonal. Users see it as `diagonals` and `symmetric-diagonals`.
#pragma once

#include <vector>

#include "sparse/formats/candidate.hpp"

namespace treadle::detail {

/// Nothing, unless the entries lie on few diagonals.
template <std::floating_point T>
std::vector<Candidate<T>> dia_candidates(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
