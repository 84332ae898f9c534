#include "direct/symbolic/elimination.hpp"

#include <numeric>
#include <utility>

namespace treadle::detail {
namespace {

/// Liu's algorithm, with path compression: k becomes the parent of the root of each subtree that
/// holds an earlier neighbour of k.
Buffer<int> elimination_tree(const Graph& graph) {
  const int size = graph.nodes();
  Buffer<int> parents(size, size);
  Buffer<int> ancestors(size, size);
  for (int k = 0; k < size; ++k) {
    for (int j : graph.neighbours(k)) {
      while (j < k) {
        const int next = std::exchange(ancestors[j], k);
        if (next == size) parents[j] = k;
        j = next;
      }
    }
  }
  return parents;
}

/// post[j] is the postorder number of j. Each subtree gets a range of numbers, and its root the
/// last.
Buffer<int> postorder(std::span<const int> parents) {
  const auto size = static_cast<int>(parents.size());
  Buffer<int> sizes(size + 1, 1);
  Buffer<int> largest_child(size + 1, -1);
  for (int j = 0; j < size; ++j) {
    int& largest = largest_child[parents[j]];
    if (largest < 0 || sizes[j] > sizes[largest]) largest = j;
    sizes[parents[j]] += sizes[j];
  }
  Buffer<int> post(size + 1, size);
  Buffer<int> free_end(size + 1, size);
  for (int j = size; j-- > 0;) {
    const int parent = parents[j];
    if (j == largest_child[parent]) {
      post[j] = post[parent] - sizes[parent] + sizes[j];
    } else {
      post[j] = free_end[parent] - 1;
      free_end[parent] -= sizes[j];
    }
    free_end[j] = post[j];
  }
  return post;
}

/// Gilbert, Ng and Peyton's algorithm, weighted. Row i of L is a row subtree of the elimination
/// tree. Its weight is added at its leaves, and subtracted at the least common ancestor of
/// consecutive leaves and above its root. The count of column j is then the sum of `deltas` over
/// j's subtree.
Buffer<int> column_counts(const Graph& graph, std::span<const int> nodes,
                          std::span<const int> parents) {
  struct Row {
    int step;
    int last_entry = -1;
    int last_leaf = -1;
  };
  const int size = graph.nodes();
  Buffer<Row> rows(size);
  for (int j = 0; j < size; ++j) rows[nodes[j]] = {j};
  Buffer<int> first_descendants(size + 1);
  std::iota(first_descendants.begin(), first_descendants.end(), 0);
  Buffer<int> ancestors = first_descendants;  // a disjoint-set forest, for common ancestors
  Buffer<std::int64_t> deltas(size + 1, 0);
  Buffer<int> counts(size);

  const auto find_set = [&](int j) {
    while (ancestors[j] != j) j = ancestors[j] = ancestors[ancestors[j]];
    return j;
  };
  for (int j = 0; j < size; ++j) {
    const int first = first_descendants[j];
    for (const int node : graph.neighbours(nodes[j])) {
      Row& row = rows[node];
      if (row.step < j || std::exchange(row.last_entry, j) >= first) continue;
      deltas[j] += graph.weight(node);
      const int previous = std::exchange(row.last_leaf, j);
      if (previous >= 0) deltas[find_set(previous)] -= graph.weight(node);
    }
    const int own = graph.weight(nodes[j]);
    counts[j] = static_cast<int>(deltas[j] + (first == j ? own : 0));
    deltas[parents[j]] += counts[j] - own;
    first_descendants[parents[j]] = std::min(first_descendants[parents[j]], first);
    ancestors[j] = parents[j];
  }
  return counts;
}

}  // namespace

Elimination eliminate(const Graph& given, std::span<const int> order, const Team& team) {
  const int size = given.nodes();
  Elimination tree{given.renumbered(order, team), Buffer<int>(size), Buffer<int>(size)};
  const Graph& graph = tree.graph;
  const Buffer<int> parents = elimination_tree(graph);
  const Buffer<int> post = postorder(parents);
  for (int k = 0; k < size; ++k) {
    tree.nodes[post[k]] = k;
    tree.parents[post[k]] = post[parents[k]];
  }
  tree.column_counts = column_counts(graph, tree.nodes, tree.parents);
  for (int j = 0; j < size; ++j) {
    for (int column = graph.weight(tree.nodes[j]); column-- > 0;) {
      const int count = tree.column_counts[j] - column;
      tree.entries += count;
      tree.flops += static_cast<double>(count) * count;
    }
  }
  return tree;
}

}  // namespace treadle::detail
