#include "direct/symbolic/assembly_tree.hpp"

#include <numeric>
#include <utility>

namespace treadle::detail {

AssemblyTree::AssemblyTree(Analysis analysis)
    : ordering(analysis.ordering),
      entries(analysis.tree.entries),
      flops(analysis.tree.flops),
      supernodes(find_supernodes(analysis.tree)),
      order(analysis.tree.graph.rows()),
      places(order.size()),
      is_dense(order.size()),
      graph_(std::move(analysis.tree.graph)) {
  const double dense = dense_length(graph_.nodes());
  int column = 0;
  for (const int node : supernodes.nodes) {
    for (const int row : graph_.rows_of(node)) {
      if (graph_.degree(node) > dense) is_dense[column] = true;
      order[column] = row;
      places[row] = column++;
    }
  }
}

void AssemblyTree::complete() {
  if (graph_.nodes() == 0) return;
  list_rows();
  groups = find_groups(*this);
  graph_ = {};
  supernodes.nodes = {};
}

double AssemblyTree::bytes() const {
  return sizeof(int) * static_cast<double>(supernodes.rows_below);
}

// Row i of L is the row subtree: the paths up the tree from the entries of row i of A. Visiting the
// rows in order leaves every list sorted.
void AssemblyTree::list_rows() {
  struct Cursor {
    std::int64_t next;  // where its next row goes
    int parent;         // the first above it that has columns
    int last_column;    // marks the row subtree that visited it last
  };
  const std::vector<Supernode>& list = supernodes.list;
  const int size = supernodes.size();
  rows_ = Buffer<int>(supernodes.rows_below);
  Buffer<Cursor> cursors(size);
  for (int s = size; s-- > 0;) {
    const int parent = list[s].parent;
    const bool skips = parent < size && list[parent].width == 0;
    cursors[s] = {list[s].rows_start, skips ? cursors[parent].parent : parent, -1};
  }

  Buffer<int> owners(graph_.nodes(), size);  // the supernode of each node so far
  int target = 0;
  int column = 0;
  for (const int node : supernodes.nodes) {
    while (column >= list[target].end()) ++target;
    owners[node] = target;
    const int end = column + graph_.weight(node);
    for (const int neighbour : graph_.neighbours(node)) {
      for (int s = owners[neighbour]; s < target && cursors[s].last_column != column;
           s = cursors[s].parent) {
        cursors[s].last_column = column;
        for (int row = column; row < end; ++row) rows_[cursors[s].next++] = row;
      }
    }
    column = end;
  }

  for (int s = 0; s < size; ++s) {
    if (list[s].width > 0) continue;
    const Supernode& above = list[cursors[s].parent];
    int* const rows = rows_.data() + list[s].rows_start;
    std::iota(rows, rows + above.width, above.first);
    std::ranges::copy(rows_below(above), rows + above.width);
  }
}

}  // namespace treadle::detail
