#include "direct/symbolic/supernodes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "direct/tuning.hpp"

namespace treadle::detail {
namespace {

/// Whether to merge a child of `width` columns and `below` off-diagonal rows into its parent.
bool amalgamation_pays(double width, double below, double parent_width, double parent_below) {
  const double parent_height = parent_width + parent_below;
  const double zeros = width * (parent_height - below);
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

Amalgamation amalgamate(const Elimination& tree) {
  const Graph& graph = tree.graph;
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

/// Sorts the nodes of each wide supernode by their earliest neighbour. Those that a descendant
/// touches then come in runs, and the unknowns of a mesh point side by side.
void sort_within(const Graph& graph, Supernodes& supernodes) {
  Buffer<int> places(graph.nodes());
  for (int k = 0; k < graph.nodes(); ++k) places[supernodes.nodes[k]] = k;
  std::vector<std::pair<int, int>> keyed;
  int next = 0;
  for (const Supernode& supernode : supernodes.list) {
    const int begin = next;
    for (int left = supernode.width; left > 0;) left -= graph.weight(supernodes.nodes[next++]);
    if (supernode.width < tuning::kLeastSortedWidth) continue;
    keyed.clear();
    for (int k = begin; k < next; ++k) {
      int earliest = k;
      for (const int other : graph.neighbours(supernodes.nodes[k]))
        earliest = std::min(earliest, places[other] < begin ? places[other] : k);
      keyed.emplace_back(earliest, supernodes.nodes[k]);
    }
    std::ranges::sort(keyed);
    for (int k = begin; k < next; ++k) places[supernodes.nodes[k] = keyed[k - begin].second] = k;
  }
}

/// Appends supernodes in postorder, and links each to the last few that have no parent yet.
class TreeBuilder {
 public:
  explicit TreeBuilder(Supernodes& tree) : tree_(tree) {}

  void add(int width, int below, int children) {
    const int s = tree_.size();
    Supernode node{s == 0 ? 0 : tree_.list.back().end(), width, below, -1, s, tree_.rows_below};
    for (; children > 0; --children, orphans_.pop_back()) {
      tree_.list[orphans_.back()].parent = s;
      node.first_descendant = tree_.list[orphans_.back()].first_descendant;
    }
    orphans_.push_back(s);
    tree_.list.push_back(node);
    tree_.rows_below += below;
    tree_.entries += node.entries();
    tree_.cycles += node.cycles();
  }

  void finish() {
    for (const int root : orphans_) tree_.list[root].parent = tree_.size();
  }

 private:
  Supernodes& tree_;
  std::vector<int> orphans_;
};

}  // namespace

double Supernode::cycles() const {
  const double w = width;
  const double b = below;
  return tuning::kFrontCycles + tuning::kFrontEntryCycles * (w + b) * (w + b) / 2 +
         w * (w * w / 3 + w * b + b * b) / tuning::kGemmFlopsPerCycle;
}

Supernodes find_supernodes(const Elimination& tree) {
  const Graph& graph = tree.graph;
  const int size = graph.nodes();
  const Amalgamation sets = amalgamate(tree);
  const auto below = [&](int j) { return tree.column_counts[j] - graph.weight(tree.nodes[j]); };
  Supernodes found{.nodes = Buffer<int>(size)};

  std::vector<int> ends(size);  // of each supernode's nodes, at its root
  for (const int root : sets.roots) ++ends[root];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (int j = size; j-- > 0;) found.nodes[--ends[sets.roots[j]]] = tree.nodes[j];

  TreeBuilder builder(found);
  std::vector<int> children(size);
  std::vector<float> waiting(size);  // the entries of their contributions
  for (int j = 0; j < size; ++j) {
    if (sets.roots[j] != j) continue;
    builder.add(sets.widths[j], below(j), children[j]);
    if (tree.parents[j] == size) continue;
    const int parent = sets.roots[tree.parents[j]];
    const int height = sets.widths[parent] + below(parent);
    const auto square = [](int side) { return std::pow(static_cast<float>(side + 8), 2.0F); };
    ++children[parent];
    waiting[parent] += square(below(j));
    if (waiting[parent] < tuning::kMostWaitingFronts * square(height) + tuning::kFewWaitingEntries)
      continue;
    builder.add(0, height, std::exchange(children[parent], 1));
    waiting[parent] = square(height);
  }
  builder.finish();
  sort_within(graph, found);
  return found;
}

}  // namespace treadle::detail
