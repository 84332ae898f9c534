#pragma once

#include <vector>

#include "direct/symbolic/elimination.hpp"

namespace treadle::detail {

/// Consecutive columns of L, stored as one dense column-major block: the diagonal block, and below
/// it every row in which one of the columns has an entry.
struct Supernode {
  int first = 0;  ///< column
  int width = 0;
  int below = 0;
  int parent = 0;                ///< the number of supernodes, for a root
  std::int64_t rows_start = 0;   ///< offset of its row indices in RowStructure
  std::int64_t block_start = 0;  ///< offset of its values in the factor

  int end() const { return first + width; }
  int height() const { return width + below; }
};

struct Supernodes {
  std::vector<Supernode> list;  ///< in postorder
  std::int64_t rows_below = 0;  ///< of all supernodes
  std::int64_t values = 0;
  int max_height = 0;

  int size() const { return static_cast<int>(list.size()); }
  int columns() const { return list.empty() ? 0 : list.back().end(); }
};

/// Finds the supernodes, then applies relaxed supernode amalgamation: a child is merged into its
/// parent where the explicit zeros cost less than a separate update. Fills `Analysis::order`.
Supernodes find_supernodes(const Graph& graph, const Elimination& tree, std::span<int> order);

}  // namespace treadle::detail
