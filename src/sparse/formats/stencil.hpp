#pragma once

#include <cstdint>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// The end of the rows from `first` on that have their entries on the same diagonals.
inline std::int64_t end_of_stencil(const Pattern& a, std::int64_t first, std::int64_t end) {
  const std::int64_t length = a.length(first);
  std::int64_t row = first + 1;
  for (; row < end && a.length(row) == length; ++row) {
    const std::int32_t* const columns = a.columns + a.offsets[row];
    std::int32_t differing = 0;
    for (std::int64_t k = 0; k < length; ++k) differing |= (columns[k] - columns[k - length]) ^ 1;
    if (differing != 0) break;
  }
  return row;
}

}  // namespace treadle::detail
