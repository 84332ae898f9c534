#include "sparse/ordering/dissection/hierarchy.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/supervision.hpp"
#include "sparse/ordering/dissection/tuning.hpp"

namespace treadle::detail::dissection {
namespace {

/// The nodes that become one. The second is the first again if that stays alone.
using Pair = std::array<int, 2>;

/// The free neighbour with the heaviest edge for its own weight, or else v.
int best_mate(const Level& level, const Buffer<int>& edge_weights, const Buffer<int>& mates, int v,
              int heaviest) {
  const Level::Node& node = level.nodes[v];
  int best = v;
  float best_rating = 0;
  for (int k = node.begin; k < node.end; ++k) {
    const int u = level.edges[k];
    if (mates[u] >= 0 || level.nodes[u].weight > heaviest - node.weight) continue;
    // Ties are broken at random, or a grid would be cut only along its axes.
    const auto noise = static_cast<float>(4096 + (scrambled(scrambled(v) + u) >> 24));
    const float rating = noise * static_cast<float>(edge_weights.empty() ? 1 : edge_weights[k]) /
                         static_cast<float>(level.nodes[u].weight);
    if (rating <= best_rating) continue;
    best_rating = rating;
    best = u;
  }
  return best;
}

/// Pairs lone nodes that have the same first neighbour, or none, as the leaves of a star do.
void match_two_hops(const Level& level, Buffer<int>& mates, int heaviest) {
  Buffer<int> waiting(level.size() + 1, -1);
  for (int v = 0; v < level.size(); ++v) {
    if (mates[v] != v || level.nodes[v].weight > heaviest / 2) continue;
    int& other = waiting[level.neighbours(v).empty() ? level.size() : level.neighbours(v).front()];
    if (other >= 0) mates[mates[v] = other] = v;
    other = other >= 0 ? -1 : v;
  }
}

/// Sets the parents, and returns the children of each.
std::vector<Pair> match(Level& level, const Buffer<int>& edge_weights, int heaviest) {
  Buffer<int> mates(level.size(), -1);
  int lone = 0;
  for (int v = 0; v < level.size(); ++v) {
    if (mates[v] >= 0) continue;
    const int mate = best_mate(level, edge_weights, mates, v, heaviest);
    mates[mates[v] = mate] = v;
    lone += mate == v ? 1 : 0;
  }
  if (lone > tuning::kMostLoneShare * level.size()) match_two_hops(level, mates, heaviest);
  std::vector<Pair> pairs;
  pairs.reserve(level.size());
  for (int v = 0; v < level.size(); ++v) {
    if (mates[v] < v) continue;
    level.nodes[v].parent = level.nodes[mates[v]].parent = static_cast<int>(pairs.size());
    pairs.push_back({v, mates[v]});
  }
  return pairs;
}

/// A node without a mate is paired with itself.
std::span<const int> members_of(const Pair& pair) {
  return std::span(pair).first(pair[0] == pair[1] ? 1 : 2);
}

int count_edges(const Level& level, std::span<const Pair> pairs) {
  std::size_t count = 0;
  for (const auto [v, u] : pairs)
    count += level.neighbours(v).size() + (u == v ? 0 : level.neighbours(u).size());
  return static_cast<int>(count);
}

/// Merges each pair, and replaces the edge weights by those of the result.
Level contract(const Level& fine, std::span<const Pair> pairs, Buffer<int>& edge_weights,
               const Team& whole_team) {
  const Team team = whole_team.sized_for(tuning::kContractionCycles * fine.edges.size());
  const auto start_of = [&](std::int64_t part) { return std::ssize(pairs) * part / team.size(); };
  std::vector<int> firsts(team.size() + 1);  // of each part's edges
  for (int part = 0; part < team.size(); ++part) {
    const auto own = pairs.first(start_of(part + 1)).subspan(start_of(part));
    firsts[part + 1] = firsts[part] + 1 + count_edges(fine, own);
  }
  Level coarse{Buffer<Level::Node>(std::ssize(pairs)), Buffer<int>(firsts.back())};
  Buffer<int> sums(firsts.back());
  team.for_each(team.size(), [&](std::int64_t part) {
    Buffer<int> places(coarse.size(), -1);   // of the last edge to each node
    const int spare = firsts[part + 1] - 1;  // takes the edges within a pair
    int end = firsts[part];
    for (auto c = start_of(part); c < start_of(part + 1); ++c) {
      const int begin = end;
      int weight = 0;
      places[c] = spare;
      sums[spare] = 0;
      for (const int v : members_of(pairs[c])) {
        const Level::Node node = fine.nodes[v];
        weight += node.weight;
        for (int k = node.begin; k < node.end; ++k) {
          const int other = fine.nodes[fine.edges[k]].parent;
          const bool is_new = places[other] < begin;
          const int at = places[other] = is_new ? end : places[other];
          sums[end] = 0;
          sums[at] += edge_weights.empty() ? 1 : edge_weights[k];
          coarse.edges[at] = other;
          end += is_new ? 1 : 0;
        }
      }
      places[c] = -1;
      coarse.nodes[c] = {begin, end, weight, 0};
    }
  });
  edge_weights = std::move(sums);
  return coarse;
}

/// The nodes that have a number, which is then their index.
Level subgraph(const Level& whole, std::span<const int> numbers, int size) {
  std::int64_t most_edges = 1;
  for (int v = 0; v < whole.size(); ++v) {
    most_edges += numbers[v] < 0 ? 0 : std::ssize(whole.neighbours(v));
  }
  Level part{Buffer<Level::Node>(size), Buffer<int>(most_edges)};
  int end = 0;
  for (int v = 0; v < whole.size(); ++v) {
    if (numbers[v] < 0) continue;
    const int begin = end;
    for (const int u : whole.neighbours(v)) {
      const int number = part.edges[end] = numbers[u];
      end += number >= 0 ? 1 : 0;
    }
    part.nodes[numbers[v]] = {begin, end, whole.nodes[v].weight, whole.nodes[v].parent};
  }
  return part;
}

}  // namespace

Hierarchy coarsen(Level finest, const Team& team) {
  std::int64_t total = 0;
  for (const Level::Node& node : finest.nodes) total += node.weight;
  const auto heaviest = static_cast<int>(2 + 2 * total / tuning::kCoarsestNodes);
  Hierarchy levels;
  levels.push_back(std::move(finest));
  Buffer<int> edge_weights;  // none for ones
  while (levels.back().size() > tuning::kCoarsestNodes) {
    Supervision::checkpoint();
    const std::vector<Pair> pairs = match(levels.back(), edge_weights, heaviest);
    if (std::ssize(pairs) > tuning::kLeastCoarsening * levels.back().size()) break;
    Level coarse = contract(levels.back(), pairs, edge_weights, team);
    if (levels.size() >= 2 &&
        levels[levels.size() - 2].size() < tuning::kLevelRatio * levels.back().size()) {
      for (Level::Node& node : levels[levels.size() - 2].nodes)
        node.parent = levels.back().nodes[node.parent].parent;
      levels.pop_back();
    }
    levels.push_back(std::move(coarse));
  }
  return levels;
}

Hierarchy restrict_to(const Hierarchy& whole, std::span<const Side> sides, Side side) {
  Buffer<int> numbers(whole.front().size());
  int size = 0;
  for (int v = 0; v < whole.front().size(); ++v) numbers[v] = sides[v] == side ? size++ : -1;
  Hierarchy part;
  part.push_back(subgraph(whole.front(), numbers, size));
  for (const Level& level : std::span(whole).subspan(1)) {
    if (size <= tuning::kCoarsestNodes) break;
    std::fill_n(numbers.begin(), level.size(), -1);
    for (const Level::Node& child : part.back().nodes) numbers[child.parent] = 0;
    size = 0;
    for (int v = 0; v < level.size(); ++v) numbers[v] = numbers[v] == 0 ? size++ : -1;
    Level coarse = subgraph(level, numbers, size);
    for (Level::Node& node : coarse.nodes) node.weight = 0;
    for (Level::Node& child : part.back().nodes) {
      child.parent = numbers[child.parent];
      coarse.nodes[child.parent].weight += child.weight;
    }
    part.push_back(std::move(coarse));
  }
  return part;
}

}  // namespace treadle::detail::dissection
