// Maximum product matching, and the scaling from its dual variables (Duff and Koster; MC64).
#pragma once

#include <vector>

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// Scaled by 2^(row + column exponent), the matched entries are at least 1, and all are under 2.
/// Unlike an equilibration by largest entries, that holds whatever units the rows and columns came
/// in.
struct Matching {
  std::vector<int> columns;  ///< of each row
  std::vector<int> row_exponents;
  std::vector<int> column_exponents;
};

/// For a square matrix of finite entries. If its nonzeros hold no perfect matching, as many rows as
/// can be are matched, and the others take the columns that are left; the scales are then rough.
template <Scalar T>
Matching heaviest_matching(const Rows<T>& a);

}  // namespace treadle::detail
