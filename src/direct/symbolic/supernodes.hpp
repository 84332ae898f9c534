#pragma once

#include <vector>

#include "direct/symbolic/elimination.hpp"

namespace treadle::detail {

/// Consecutive columns of L, which are eliminated in one front. One of width 0 only sums the
/// contributions of its children, where so many would take too much memory.
struct Supernode {
  int first = 0;  ///< column
  int width = 0;
  int below = 0;                ///< the later rows in which one of the columns has an entry
  int parent = 0;               ///< the number of supernodes, for a root
  int first_descendant = 0;     ///< or else itself
  std::int64_t rows_start = 0;  ///< of those later rows, among all supernodes'

  int end() const { return first + width; }
  int height() const { return width + below; }
  /// Of L, without the diagonal.
  std::int64_t entries() const { return width * (width - 1 + 2 * std::int64_t{below}) / 2; }
  /// Roughly what its front takes.
  double cycles() const;
};

struct Supernodes {
  std::vector<Supernode> list;  ///< in postorder
  Buffer<int> nodes;            ///< of the graph, in the order of their columns
  std::int64_t rows_below = 0;  ///< of all supernodes
  std::int64_t entries = 0;
  double cycles = 0;

  int size() const { return static_cast<int>(list.size()); }

  /// From the last to the first.
  template <class Visit>
  void for_children(int s, const Visit& visit) const {
    for (int child = s - 1; child >= list[s].first_descendant;
         child = list[child].first_descendant - 1) {
      visit(child);
    }
  }
};

/// Finds the supernodes, then applies relaxed supernode amalgamation: a child is merged into its
/// parent where the explicit zeros cost less than a separate front.
Supernodes find_supernodes(const Elimination& tree);

}  // namespace treadle::detail
