// Panels, for graphs whose rows read x all over. Columns are renumbered with the busiest first, and
// the entries of each panel of rows are sorted by column. A panel then sweeps x once, in order,
// and adds into sums that stay in cache.
#pragma once

#include <vector>

#include "sparse/formats/candidate.hpp"
#include "sparse/formats/coded_values.hpp"

namespace treadle::detail {

/// One offer for each of `codings`, which must outlive them.
template <std::floating_point T>
std::vector<Candidate<T>> offer_panels(const Rows<T>& a, const std::vector<Coding<T>>& codings);

}  // namespace treadle::detail
