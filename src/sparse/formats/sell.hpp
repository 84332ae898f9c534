// Sliced ELLPACK, a variant of SELL-C-sigma (Kreutzer et al.) with C = 8, for any matrix whose rows
// read nearby parts of x. Only rows of equal length share a slice, so nothing is padded and trip
// counts are predictable. Users see it as `slices`.
#pragma once

#include <vector>

#include "sparse/formats/candidate.hpp"
#include "sparse/formats/coded_values.hpp"

namespace treadle::detail {

/// One candidate for each of `codings`, which must outlive them.
template <std::floating_point T>
std::vector<Candidate<T>> sell_candidates(const Rows<T>& a, const std::vector<Coding<T>>& codings,
                                          const Team& team);

}  // namespace treadle::detail
