// The block triangular form of a square pattern.
#pragma once

#include <span>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// Strongly connected components, numbered so that each has entries only in itself and earlier
/// ones.
struct StrongComponents {
  Buffer<int> of_columns;
  int count = 0;
};

/// `diagonal_rows[j]` is the row that is to meet column j on the diagonal.
StrongComponents find_strong_components(const Pattern& a, std::span<const int> diagonal_rows);

/// With the rows where they are.
StrongComponents find_strong_components(const Pattern& a);

}  // namespace treadle::detail
