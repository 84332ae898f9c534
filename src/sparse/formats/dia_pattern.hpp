#pragma once

#include <cstdint>
#include <vector>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

template <class T>
struct DiagonalInfo {
  std::int64_t offset;  ///< column - row
  std::int64_t first_row;
  std::int64_t last_row;
  T value;        ///< one of its values
  bool constant;  ///< all values equal `value`, which is finite
};

/// The diagonals that hold entries, by rising offset; none if there are more than `limit`.
template <std::floating_point T>
std::vector<DiagonalInfo<T>> find_diagonals(const Rows<T>& a, std::int64_t limit, const Team& team);

}  // namespace treadle::detail
