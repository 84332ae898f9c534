#include "direct/symbolic/supernodes.hpp"

#include <algorithm>

namespace treadle::detail {
namespace {

// The cycles that a supernode costs however small it is, and for each entry that it scatters.
constexpr double kSupernodeCycles = 400;
constexpr double kScatterCycles = 2;
// A stored zero must be cleared and is read by every solve, besides being multiplied.
constexpr double kZeroCycles = 5;
constexpr double kZeroFlopsPerCycle = 16;

/// Whether a child of `width` columns with `below` rows under them should join its parent.
bool pays_to_join(double width, double below, double parent_width, double parent_below) {
  const double parent_height = parent_width + parent_below;
  const double zeros = width * (parent_height - below + parent_width);
  const double flops = width * (parent_height - below) * (width + parent_height + below);
  return kZeroCycles * zeros + flops / kZeroFlopsPerCycle <
         kSupernodeCycles + kScatterCycles * below * below / 2;
}

/// Sets of steps. The last step of a set stands for it, and has the rows below them all.
struct Joined {
  std::vector<int> lasts;   // for each step
  std::vector<int> widths;  // for a last step
};

Joined join_steps(const Graph& graph, const Elimination& steps) {
  const int size = graph.nodes();
  const auto below = [&](int j) { return steps.heights[j] - graph.weight(steps.nodes[j]); };
  Joined sets{std::vector<int>(size), std::vector<int>(size)};
  std::vector<bool> has_twin(size);  // a child with the same rows
  for (int j = 0; j < size; ++j) {
    const int parent = steps.parents[j];
    const bool is_twin = parent < size && below(j) == steps.heights[parent] && !has_twin[parent];
    sets.widths[j] += graph.weight(steps.nodes[j]);
    sets.lasts[j] = is_twin ? parent : j;
    if (!is_twin) continue;
    has_twin[parent] = true;
    sets.widths[parent] = sets.widths[j];
  }
  const auto follow_links = [&] {
    for (int j = size; j-- > 0;) sets.lasts[j] = sets.lasts[sets.lasts[j]];
  };
  follow_links();
  for (int j = 0; j < size; ++j) {
    if (sets.lasts[j] != j || steps.parents[j] == size) continue;
    const int parent = sets.lasts[steps.parents[j]];
    if (!pays_to_join(sets.widths[j], below(j), sets.widths[parent], below(parent))) continue;
    sets.lasts[j] = parent;
    sets.widths[parent] += sets.widths[j];
  }
  follow_links();
  return sets;
}

}  // namespace

Supernodes find_supernodes(const Graph& graph, const Elimination& steps, std::span<int> order) {
  const int size = graph.nodes();
  const Joined sets = join_steps(graph, steps);
  Supernodes found;

  std::vector<int> numbers(size + 1);  // of the sets that end before each step
  for (int j = 0; j < size; ++j) numbers[j + 1] = numbers[j] + (sets.lasts[j] == j ? 1 : 0);
  found.list.reserve(numbers.back());
  std::vector<int> next_columns;
  for (int j = 0, first = 0; j < size; ++j) {
    if (sets.lasts[j] != j) continue;
    const int parent = steps.parents[j];
    const Supernode node{.first = first,
                         .width = sets.widths[j],
                         .below = steps.heights[j] - graph.weight(steps.nodes[j]),
                         .parent = numbers[parent < size ? sets.lasts[parent] : size],
                         .rows_start = found.rows_below,
                         .block_start = found.values};
    found.list.push_back(node);
    found.rows_below += node.below;
    found.values += std::int64_t{node.height()} * node.width;
    found.most_height = std::max(found.most_height, node.height());
    next_columns.push_back(first);
    first = node.end();
  }
  for (int j = 0; j < size; ++j) {
    int& column = next_columns[numbers[sets.lasts[j]]];
    const int node = steps.nodes[j];
    for (int row = graph.first_row(node); row < graph.first_row(node + 1); ++row)
      order[column++] = row;
  }
  return found;
}

}  // namespace treadle::detail
