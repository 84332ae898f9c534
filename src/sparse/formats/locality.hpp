#pragma once

#include <cstdint>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// The share of entries whose line of x is not in a core's own cache when rows are taken in order,
/// not counting lines that simply follow others. From a simulation on parts of the matrix.
double scattered_share(const Pattern& a, std::int64_t value_bytes, const Team& team);

}  // namespace treadle::detail
