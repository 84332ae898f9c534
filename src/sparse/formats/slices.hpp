// Sliced rows: the format for any matrix whose rows read nearby parts of x. Eight rows of one
// length run side by side on vector lanes, so loops have lengths that the processor can predict.
#pragma once

#include <vector>

#include "sparse/formats/candidate.hpp"
#include "sparse/formats/coded_values.hpp"

namespace treadle::detail {

/// One offer for each of `codings`, which must outlive them.
template <std::floating_point T>
std::vector<Candidate<T>> offer_slices(const Rows<T>& a, const std::vector<Coding<T>>& codings,
                                       const Team& team);

}  // namespace treadle::detail
