#pragma once

#include <cstdint>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// The fraction of entries for which a row-by-row SpMV misses x in L2, from a direct-mapped cache
/// model run on samples. A line that follows a cached one counts as prefetched.
double x_miss_rate(const Pattern& a, std::int64_t value_bytes, const Team& team);

}  // namespace treadle::detail
