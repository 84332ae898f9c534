#pragma once

#include "direct/symbolic/elimination.hpp"

namespace treadle::detail {

/// The symbolic form of a simplicial factor, which is stored in CSC.
struct SimplicialPattern {
  Buffer<int> parents;           ///< in the elimination tree
  Buffer<std::int64_t> offsets;  ///< CSC column pointers, without the diagonal
};

/// Expands the nodes of the compressed graph into columns, and fills `Analysis::order`.
inline SimplicialPattern simplicial_pattern(const Graph& graph, const Elimination& tree,
                                            std::span<int> order) {
  Buffer<int> firsts(graph.nodes() + 1);  // the first column of each tree node
  firsts[0] = 0;
  for (int j = 0; j < graph.nodes(); ++j) firsts[j + 1] = firsts[j] + graph.weight(tree.nodes[j]);

  SimplicialPattern columns{Buffer<int>(graph.rows()), Buffer<std::int64_t>(graph.rows() + 1)};
  columns.offsets[0] = 0;
  for (int j = 0; j < graph.nodes(); ++j) {
    for (int column = firsts[j]; column < firsts[j + 1]; ++column) {
      const int within = column - firsts[j];
      order[column] = graph.first_row(tree.nodes[j]) + within;
      columns.parents[column] = column + 1 < firsts[j + 1] ? column + 1 : firsts[tree.parents[j]];
      columns.offsets[column + 1] = columns.offsets[column] + tree.column_counts[j] - within - 1;
    }
  }
  return columns;
}

}  // namespace treadle::detail
