// Row panels in column-sorted COO, for power-law graphs, whose rows read x at random. Columns are
// permuted by falling degree, and each panel's entries are sorted by column. A panel then streams
// through x once, and scatters into row sums that stay in cache. Users see it as `panels`.
#pragma once

#include <vector>

#include "sparse/formats/candidate.hpp"
#include "sparse/formats/coded_values.hpp"

namespace treadle::detail {

/// One candidate for each of `codings`, which must outlive them.
template <std::floating_point T>
std::vector<Candidate<T>> panel_candidates(const Rows<T>& a, const std::vector<Coding<T>>& codings);

}  // namespace treadle::detail
