// The choice of a fill-reducing ordering. It takes O(nnz(A)) memory.
#pragma once

#include <cmath>

#include <treadle/direct/cholesky.hpp>

#include "direct/symbolic/elimination.hpp"

namespace treadle::detail {

struct Analysis {
  Elimination tree;
  CholeskyOrdering ordering;  ///< `amd` or `metis`

  /// Whether the factor is too sparse for supernodes to pay.
  bool is_very_sparse() const;
};

struct OrderingOptions {
  CholeskyOrdering wanted = CholeskyOrdering::automatic;
  double flop_weight =
      1;  ///< the time of a flop of the factorisation, over that of real Cholesky's
  double budget =
      HUGE_VAL;  ///< in cycles; no ordering is tried that cannot bring the factors within it
};

Analysis analyse(const Graph& graph, const OrderingOptions& options, const Team& team);

/// Above this many entries a row is dense, and should be a pivot only after the others.
double dense_length(double rows);

}  // namespace treadle::detail
