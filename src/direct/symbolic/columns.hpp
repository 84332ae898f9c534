#pragma once

#include "direct/symbolic/elimination.hpp"

namespace treadle::detail {

/// The shape of a factor that is kept column by column.
struct Columns {
  Buffer<int> parents;           ///< in the elimination tree
  Buffer<std::int64_t> offsets;  ///< of the entries below the diagonal
};

/// Sets the row of the matrix behind each column too.
inline Columns find_columns(const Graph& graph, const Elimination& steps, std::span<int> order) {
  Buffer<int> firsts(graph.nodes() + 1);  // the first column of each step
  firsts[0] = 0;
  for (int j = 0; j < graph.nodes(); ++j) firsts[j + 1] = firsts[j] + graph.weight(steps.nodes[j]);

  Columns columns{Buffer<int>(graph.rows()), Buffer<std::int64_t>(graph.rows() + 1)};
  columns.offsets[0] = 0;
  for (int j = 0; j < graph.nodes(); ++j) {
    for (int column = firsts[j]; column < firsts[j + 1]; ++column) {
      const int within = column - firsts[j];
      order[column] = graph.first_row(steps.nodes[j]) + within;
      columns.parents[column] = column + 1 < firsts[j + 1] ? column + 1 : firsts[steps.parents[j]];
      columns.offsets[column + 1] = columns.offsets[column] + steps.heights[j] - within - 1;
    }
  }
  return columns;
}

}  // namespace treadle::detail
