#include "direct/symbolic/supernodes.hpp"

#include <algorithm>

#include "direct/tuning.hpp"

namespace treadle::detail {
namespace {

/// Whether to merge a child of `width` columns and `below` off-diagonal rows into its parent.
bool amalgamation_pays(double width, double below, double parent_width, double parent_below) {
  const double parent_height = parent_width + parent_below;
  const double zeros = width * (parent_height - below + parent_width);
  const double flops = width * (parent_height - below) * (width + parent_height + below);
  return tuning::kExplicitZeroCycles * zeros + flops / tuning::kExplicitZeroFlopsPerCycle <
         tuning::kSupernodeCycles + tuning::kScatterCycles * below * below / 2;
}

/// A partition of the elimination tree into supernodes. The root of each stands for it, and has the
/// off-diagonal rows of all its members.
struct Amalgamation {
  std::vector<int> roots;   // of each tree node's supernode
  std::vector<int> widths;  // in columns, valid at a root
};

Amalgamation amalgamate(const Graph& graph, const Elimination& tree) {
  const int size = graph.nodes();
  const auto below = [&](int j) { return tree.column_counts[j] - graph.weight(tree.nodes[j]); };
  Amalgamation sets{std::vector<int>(size), std::vector<int>(size)};
  std::vector<bool> has_merged_child(size);  // one that adds no zeros
  for (int j = 0; j < size; ++j) {
    const int parent = tree.parents[j];
    const bool same_pattern =
        parent < size && below(j) == tree.column_counts[parent] && !has_merged_child[parent];
    sets.widths[j] += graph.weight(tree.nodes[j]);
    sets.roots[j] = same_pattern ? parent : j;
    if (!same_pattern) continue;
    has_merged_child[parent] = true;
    sets.widths[parent] = sets.widths[j];
  }
  const auto compress_paths = [&] {
    for (int j = size; j-- > 0;) sets.roots[j] = sets.roots[sets.roots[j]];
  };
  compress_paths();
  for (int j = 0; j < size; ++j) {
    if (sets.roots[j] != j || tree.parents[j] == size) continue;
    const int parent = sets.roots[tree.parents[j]];
    if (!amalgamation_pays(sets.widths[j], below(j), sets.widths[parent], below(parent))) continue;
    sets.roots[j] = parent;
    sets.widths[parent] += sets.widths[j];
  }
  compress_paths();
  return sets;
}

}  // namespace

Supernodes find_supernodes(const Graph& graph, const Elimination& tree, std::span<int> order) {
  const int size = graph.nodes();
  const Amalgamation sets = amalgamate(graph, tree);
  Supernodes found;

  std::vector<int> numbers(size + 1);  // supernodes with a root before j
  for (int j = 0; j < size; ++j) numbers[j + 1] = numbers[j] + (sets.roots[j] == j ? 1 : 0);
  found.list.reserve(numbers.back());
  std::vector<int> next_columns;
  for (int j = 0, first = 0; j < size; ++j) {
    if (sets.roots[j] != j) continue;
    const int parent = tree.parents[j];
    const Supernode node{.first = first,
                         .width = sets.widths[j],
                         .below = tree.column_counts[j] - graph.weight(tree.nodes[j]),
                         .parent = numbers[parent < size ? sets.roots[parent] : size],
                         .rows_start = found.rows_below,
                         .block_start = found.values};
    found.list.push_back(node);
    found.rows_below += node.below;
    found.values += std::int64_t{node.height()} * node.width;
    found.max_height = std::max(found.max_height, node.height());
    next_columns.push_back(first);
    first = node.end();
  }
  for (int j = 0; j < size; ++j) {
    int& column = next_columns[numbers[sets.roots[j]]];
    const int node = tree.nodes[j];
    for (int row = graph.first_row(node); row < graph.first_row(node + 1); ++row)
      order[column++] = row;
  }
  return found;
}

}  // namespace treadle::detail
