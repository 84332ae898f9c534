#pragma once

#include <vector>

#include "direct/symbolic/elimination.hpp"

namespace treadle::detail {

/// Consecutive columns of the factor, stored as one dense block: a square, and the rows below it
/// in which any of them has an entry.
struct Supernode {
  int first = 0;  ///< column
  int width = 0;
  int below = 0;
  int parent = 0;                ///< the number of supernodes, for a root
  std::int64_t rows_start = 0;   ///< where the numbers of the rows below are kept
  std::int64_t block_start = 0;  ///< and the values

  int end() const { return first + width; }
  int height() const { return width + below; }
};

struct Supernodes {
  std::vector<Supernode> list;  ///< in postorder
  std::int64_t rows_below = 0;  ///< of all supernodes
  std::int64_t values = 0;
  int most_height = 0;

  int size() const { return static_cast<int>(list.size()); }
  int columns() const { return list.empty() ? 0 : list.back().end(); }
};

/// Joins steps whose columns have the same rows, and then children to their parents wherever the
/// zeros that this stores cost less than keeping them apart. Sets the row of the matrix behind each
/// column too.
Supernodes find_supernodes(const Graph& graph, const Elimination& steps, std::span<int> order);

}  // namespace treadle::detail
