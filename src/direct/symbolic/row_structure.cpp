#include "direct/symbolic/row_structure.hpp"

#include <utility>

namespace treadle::detail {
namespace {

/// A supernode updates each ancestor at most once, and each update takes at least one of its rows.
std::int64_t max_updates(const Supernodes& supernodes) {
  std::vector<int> depths(supernodes.size() + 1, -1);
  std::int64_t updates = 0;
  for (int s = supernodes.size(); s-- > 0;) {
    depths[s] = depths[supernodes.list[s].parent] + 1;
    updates += std::min(depths[s], supernodes.list[s].below);
  }
  return updates;
}

/// A supernode whose rows are being listed.
struct Cursor {
  std::int64_t next;  // where its next row goes
  int parent;
  int last_column = -1;  // marks the row subtree that visited it last
};

}  // namespace

// Row i of L is the row subtree: the paths up the elimination tree from the entries of row i of A.
// Visiting the rows in order leaves every list sorted.
RowStructure::RowStructure(const Graph& graph, std::span<const int> order,
                           const Supernodes& supernodes)
    : rows_(supernodes.rows_below), update_offsets_{0}, updates_(max_updates(supernodes)) {
  std::vector<int> node_of_row(graph.rows());
  std::vector<int> owners(graph.nodes());  // the supernode of each node
  std::vector<Cursor> cursors;
  cursors.reserve(supernodes.size());
  for (int node = 0; node < graph.nodes(); ++node) node_of_row[graph.first_row(node)] = node;
  const auto for_nodes = [&](const Supernode& supernode, const auto& visit) {
    for (int column = supernode.first; column < supernode.end();) {
      const int node = node_of_row[order[column]];
      visit(node, column);
      column += graph.weight(node);
    }
  };
  for (const Supernode& supernode : supernodes.list) {
    for_nodes(supernode, [&](int node, int) { owners[node] = static_cast<int>(cursors.size()); });
    cursors.push_back({supernode.rows_start, supernode.parent});
  }

  std::int64_t updates = 0;
  for (int target = 0; target < supernodes.size(); ++target) {
    const int first = supernodes.list[target].first;
    const auto add_rows = [&](int s, int column, int weight) {
      for (; s < target && cursors[s].last_column != column; s = cursors[s].parent) {
        Cursor& cursor = cursors[s];
        if (std::exchange(cursor.last_column, column) < first) {
          updates_[updates++] = {s, static_cast<int>(cursor.next - supernodes.list[s].rows_start)};
        }
        for (int row = column; row < column + weight; ++row) rows_[cursor.next++] = row;
      }
    };
    for_nodes(supernodes.list[target], [&](int node, int column) {
      const int weight = graph.weight(node);
      for (const int neighbour : graph.neighbours(node))
        add_rows(owners[neighbour], column, weight);
    });
    update_offsets_.push_back(updates);
  }
}

double RowStructure::max_bytes(const Supernodes& supernodes) {
  return static_cast<double>(supernodes.rows_below) * sizeof(int) +
         static_cast<double>(max_updates(supernodes)) * sizeof(Update) +
         static_cast<double>(supernodes.size()) * sizeof(std::int64_t);
}

}  // namespace treadle::detail
