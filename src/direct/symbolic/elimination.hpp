// The elimination tree, its postorder and the column counts of L, in nearly O(nnz(A)) time.
#pragma once

#include "sparse/ordering/graph.hpp"

namespace treadle::detail {

/// The elimination tree of a graph, numbered in postorder with the largest subtree first. Step j
/// eliminates `nodes[j]`. A root's parent is the number of nodes.
struct Elimination {
  Graph graph;  ///< numbered as it was ordered, so that passes over it stay in the cache
  Buffer<int> nodes;
  Buffer<int> parents;
  Buffer<int> column_counts;  ///< of each node's first column of L, with the diagonal
  std::int64_t entries = 0;   ///< nnz(L), with the diagonal
  double flops = 0;           ///< the sum of the squared column counts
};

/// The postorder is an equivalent ordering: it has exactly the fill of `order`.
Elimination eliminate(const Graph& given, std::span<const int> order, const Team& team);

}  // namespace treadle::detail
