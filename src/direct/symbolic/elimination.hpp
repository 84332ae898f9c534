// The shape of a Cholesky factor, found in about the time of a few passes over the matrix.
#pragma once

#include "sparse/ordering/graph.hpp"

namespace treadle::detail {

/// The steps in which a graph's nodes are eliminated. They are a postorder of the elimination tree
/// in which the largest subtree comes first. A root's parent is the number of steps.
struct Elimination {
  Buffer<int> nodes;
  Buffer<int> parents;
  Buffer<int> heights;       ///< the entries in the first column of each step
  std::int64_t entries = 0;  ///< of the factor, with its diagonal
  double flops = 0;          ///< for real numbers
};

/// The steps fill in exactly as `order` does.
Elimination eliminate(const Graph& graph, std::span<const int> order);

}  // namespace treadle::detail
