// Orders the columns of a square matrix so that its factors fill in little.
#pragma once

#include <vector>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

struct Ordering {
  std::vector<int> places;  ///< where each column goes
  double entries = 0;       ///< of one triangular factor
  double flops = 0;         ///< of an LU factorisation
};

/// AMD on the pattern of A + A'. The counts hold while pivots come from the diagonal.
/// Both orderings need fewer than 2^30 entries.
Ordering order_for_diagonal_pivots(const Pattern& a);

/// COLAMD. The counts are those of A' A, which bound the factors for any choice of pivot rows.
Ordering order_for_any_pivots(const Pattern& a);

/// A different column for each row, in which it has an entry wherever that can be arranged: the
/// diagonal if it is whole, or else a maximum matching.
std::vector<int> transversal(const Pattern& a);

}  // namespace treadle::detail
