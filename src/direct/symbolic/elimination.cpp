#include "direct/symbolic/elimination.hpp"

#include <numeric>
#include <utility>

namespace treadle::detail {
namespace {

Buffer<int> steps_of(std::span<const int> nodes) {
  Buffer<int> steps(std::ssize(nodes));
  for (int step = 0; step < std::ssize(nodes); ++step) steps[nodes[step]] = step;
  return steps;
}

/// Liu's algorithm: step k adopts the roots of the trees that its earlier neighbours are in.
Buffer<int> elimination_tree(const Graph& graph, std::span<const int> order) {
  const int size = graph.nodes();
  const Buffer<int> steps = steps_of(order);
  Buffer<int> parents(size, size);
  Buffer<int> ancestors(size, size);
  for (int k = 0; k < size; ++k) {
    for (const int neighbour : graph.neighbours(order[k])) {
      for (int j = steps[neighbour]; j < k;) {
        const int next = std::exchange(ancestors[j], k);
        if (next == size) parents[j] = k;
        j = next;
      }
    }
  }
  return parents;
}

/// The place of each step in the postorder. Every subtree is dealt a range, and its root the end.
Buffer<int> postorder(std::span<const int> parents) {
  const auto size = static_cast<int>(parents.size());
  Buffer<int> sizes(size + 1, 1);
  Buffer<int> largest_child(size + 1, -1);
  for (int j = 0; j < size; ++j) {
    int& largest = largest_child[parents[j]];
    if (largest < 0 || sizes[j] > sizes[largest]) largest = j;
    sizes[parents[j]] += sizes[j];
  }
  Buffer<int> places(size + 1, size);
  Buffer<int> undealt_end(size + 1, size);
  for (int j = size; j-- > 0;) {
    const int parent = parents[j];
    if (j == largest_child[parent]) {
      places[j] = places[parent] - sizes[parent] + sizes[j];
    } else {
      places[j] = undealt_end[parent] - 1;
      undealt_end[parent] -= sizes[j];
    }
    undealt_end[j] = places[j];
  }
  return places;
}

/// Gilbert, Ng and Peyton's algorithm. Row i of the factor is a subtree. Adding its weight at its
/// leaves, and taking it off where they meet and above its root, makes the sum over the descendants
/// of a step the weight of the rows that pass through it.
Buffer<int> column_heights(const Graph& graph, std::span<const int> nodes,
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
  Buffer<int> ancestors = first_descendants;  // of finished steps, towards an unfinished one
  Buffer<std::int64_t> changes(size + 1, 0);
  Buffer<int> heights(size);

  const auto unfinished_ancestor = [&](int j) {
    while (ancestors[j] != j) j = ancestors[j] = ancestors[ancestors[j]];
    return j;
  };
  for (int j = 0; j < size; ++j) {
    const int first = first_descendants[j];
    for (const int node : graph.neighbours(nodes[j])) {
      Row& row = rows[node];
      if (row.step < j || std::exchange(row.last_entry, j) >= first) continue;
      changes[j] += graph.weight(node);
      const int previous = std::exchange(row.last_leaf, j);
      if (previous >= 0) changes[unfinished_ancestor(previous)] -= graph.weight(node);
    }
    const int own = graph.weight(nodes[j]);
    heights[j] = static_cast<int>(changes[j] + (first == j ? own : 0));
    changes[parents[j]] += heights[j] - own;
    first_descendants[parents[j]] = std::min(first_descendants[parents[j]], first);
    ancestors[j] = parents[j];
  }
  return heights;
}

}  // namespace

Elimination eliminate(const Graph& graph, std::span<const int> order) {
  const int size = graph.nodes();
  const Buffer<int> parents = elimination_tree(graph, order);
  const Buffer<int> places = postorder(parents);
  Elimination steps{Buffer<int>(size), Buffer<int>(size)};
  for (int k = 0; k < size; ++k) {
    steps.nodes[places[k]] = order[k];
    steps.parents[places[k]] = places[parents[k]];
  }
  steps.heights = column_heights(graph, steps.nodes, steps.parents);
  for (int j = 0; j < size; ++j) {
    for (int column = graph.weight(steps.nodes[j]); column-- > 0;) {
      const int height = steps.heights[j] - column;
      steps.entries += height;
      steps.flops += static_cast<double>(height) * height;
    }
  }
  return steps;
}

}  // namespace treadle::detail
