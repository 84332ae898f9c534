// Maximum product matching, and the scaling from its dual variables (Duff and Koster; MC64).
#pragma once

#include <optional>
#include <vector>

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// Scaled by 2^(row + column exponent), the matched entries are 1 and no other is larger. Unlike an
/// equilibration by largest entries, that holds whatever units the rows and columns came in.
struct Matching {
  std::vector<int> columns;  ///< of each row
  std::vector<double> row_exponents;
  std::vector<double> column_exponents;
};

/// For a square matrix of finite entries. None if its nonzeros hold no perfect matching.
template <Scalar T>
std::optional<Matching> heaviest_matching(const Rows<T>& a);

}  // namespace treadle::detail
