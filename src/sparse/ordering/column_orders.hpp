// Fill-reducing column orderings for LU, and the maximum transversal.
#pragma once

#include <vector>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

struct Ordering {
  std::vector<int> places;  ///< the new index of each column
  double entries = 0;       ///< of one triangular factor
  double flops = 0;         ///< of an LU factorisation
};

/// AMD on the pattern of A + A'. The counts hold while pivots come from the diagonal.
/// Both orderings need fewer than 2^30 entries.
Ordering order_for_diagonal_pivots(const Pattern& a);

/// COLAMD. The counts are those of A' A, which bound the factors for any choice of pivot rows.
Ordering order_for_any_pivots(const Pattern& a);

/// A permutation, the column of each row, with as few zeros on the diagonal as it can: the identity
/// if that has none, and else a maximum transversal, by BTF (as MC21).
std::vector<int> transversal(const Pattern& a);

}  // namespace treadle::detail
