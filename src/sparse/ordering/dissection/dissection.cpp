#include "sparse/ordering/dissection/dissection.hpp"

#include <camd.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/supervision.hpp"
#include "sparse/ordering/dissection/bisection.hpp"
#include "sparse/ordering/dissection/tuning.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace dissection {
namespace {

/// Nodes that are to be ordered among themselves.
struct Part {
  std::span<int> nodes;  // its stretch of the order
  Hierarchy levels;      // none if it is not to be cut
};

/// Orders a part by minimum degree, which counts its neighbours in the separators too (CAMD).
class LeafOrderer {
 public:
  explicit LeafOrderer(const Level& whole) : whole_(whole), numbers_(whole.size(), -1) {}

  void order(std::span<int> nodes) {
    if (nodes.size() < 2) return;
    const auto own = static_cast<int>(nodes.size());
    const int edges = number_with_halo(nodes);
    const auto size = static_cast<int>(names_.size());
    std::vector<int> lists(edges + edges / 5 + 2 * size);
    std::vector<int> work(11 * (size + std::size_t{1}));
    const auto array = [&](std::size_t which) { return work.data() + which * (size + 1); };
    int* const starts = array(0);
    std::partial_sum(lengths_.begin(), lengths_.end(), starts);
    for (int i = 0; i < own; ++i) {
      for (const int u : whole_.neighbours(nodes[i])) {
        const int j = lists[--starts[i]] = numbers_[u];
        if (j >= own) lists[--starts[j]] = i;
      }
    }
    int* const order = array(1);
    int* const stages = array(2);
    std::fill(stages + own, stages + size, 1);
    camd_2(size, starts, lists.data(), lengths_.data(), static_cast<int>(lists.size()), edges,
           array(3), array(4), order, array(5), array(6), array(7), array(8), nullptr, nullptr,
           stages, array(9));
    auto next = nodes.begin();
    for (const int i : std::span(order, size)) {
      if (i < own) *next++ = names_[i];
    }
    for (const int v : names_) numbers_[v] = -1;
  }

 private:
  /// Returns the number of edges, from both ends.
  int number_with_halo(std::span<const int> nodes) {
    names_.assign(nodes.begin(), nodes.end());
    lengths_.clear();
    for (const int v : nodes) {
      numbers_[v] = static_cast<int>(lengths_.size());
      lengths_.push_back(static_cast<int>(whole_.neighbours(v).size()));
    }
    for (const int v : nodes) {
      for (const int u : whole_.neighbours(v)) {
        if (numbers_[u] < 0) {
          numbers_[u] = static_cast<int>(names_.size());
          names_.push_back(u);
          lengths_.push_back(0);
        }
        if (numbers_[u] >= std::ssize(nodes)) ++lengths_[numbers_[u]];
      }
    }
    return std::reduce(lengths_.begin(), lengths_.end());
  }

  const Level& whole_;
  Buffer<int> numbers_;  // in the leaf at hand, or -1
  std::vector<int> names_;
  std::vector<int> lengths_;
};

/// Sorts the nodes into halves and separator, and returns the halves; or else the part as a leaf.
std::vector<Part> split(std::span<int> nodes, const Hierarchy& levels, const Team& team) {
  Supervision::checkpoint();
  const Bisection cut = bisect(levels, team);
  std::vector<Part> parts;
  const auto [less, more] = std::minmax(cut.weights[kLeft], cut.weights[kRight]);
  if (less <= tuning::kLeastHalf * more) {
    parts.push_back({nodes});
    return parts;
  }
  const std::vector<int> given(nodes.begin(), nodes.end());
  auto next = nodes.begin();
  for (const Side side : {kLeft, kRight, kSeparator}) {
    const auto first = next;
    for (std::size_t v = 0; v < given.size(); ++v) {
      if (cut.sides[v] == side) *next++ = given[v];
    }
    if (side != kSeparator) parts.push_back({{first, next}});
  }
  team.sized_for(levels.front().edges.size()).for_each(2, [&](std::int64_t side) {
    if (std::ssize(parts[side].nodes) > tuning::kMostLeafNodes)
      parts[side].levels = restrict_to(levels, cut.sides, static_cast<Side>(side));
  });
  return parts;
}

void finish(Part part, LeafOrderer& leaves) {
  if (part.levels.empty()) {
    leaves.order(part.nodes);
    return;
  }
  std::vector<Part> halves = split(part.nodes, std::exchange(part.levels, {}), Team(1));
  for (Part& half : halves) finish(std::move(half), leaves);
}

/// The nodes in breadth-first order, in which neighbours lie near each other in memory. Hubs would
/// tie all together, and are left out. Sets the number of each node, or -1.
std::vector<int> breadth_first(const Graph& graph, Buffer<int>& numbers) {
  const double hub = std::max<double>(
      tuning::kLeastHubDegree,
      tuning::kHubDegreeRatio * static_cast<double>(graph.edges().size()) / graph.nodes());
  constexpr int kUnseen = -2;
  for (int v = 0; v < graph.nodes(); ++v) numbers[v] = graph.degree(v) > hub ? -1 : kUnseen;
  std::vector<int> queue;
  queue.reserve(graph.nodes());
  const auto visit = [&](int v) {
    if (numbers[v] != kUnseen) return;
    numbers[v] = static_cast<int>(queue.size());
    queue.push_back(v);
    prefetch(&graph.offsets()[v], 0);
  };
  constexpr std::size_t kAhead = 8;
  std::size_t head = 0;
  for (int root = 0; root < graph.nodes(); ++root) {
    for (visit(root); head < queue.size(); ++head) {
      if (head + kAhead < queue.size())
        prefetch<128>(graph.neighbours(queue[head + kAhead]).data(), 0);
      for (const int u : graph.neighbours(queue[head])) visit(u);
    }
  }
  return queue;
}

Level renumbered(const Graph& graph, std::span<const int> names, std::span<const int> numbers,
                 const Team& team) {
  Level level{Buffer<Level::Node>(std::ssize(names)), Buffer<int>(std::ssize(graph.edges()))};
  for (int v = 0, begin = 0; v < level.size(); begin += graph.degree(names[v++])) {
    level.nodes[v] = {begin, begin, graph.weight(names[v]), 0};
  }
  team.for_ranges(graph.nodes(), tuning::kGraphGrain, [&](std::int64_t v, std::int64_t end) {
    for (; v < end; ++v) {
      if (numbers[v] < 0) continue;
      int& next = level.nodes[numbers[v]].end;
      for (const int u : graph.neighbours(static_cast<int>(v))) {
        if (numbers[u] >= 0) level.edges[next++] = numbers[u];
      }
    }
  });
  return level;
}

/// The first cuts are made level by level, until there are parts enough for the team.
void dissect(std::span<int> order, Hierarchy levels, const Team& team) {
  std::vector<Part> parts = split(order, levels, team);
  levels.resize(1);
  const auto is_large = [&](const Part& part) {
    return !part.levels.empty() && part.nodes.size() * 8 * team.size() > order.size();
  };
  while (team.size() > 1 && std::ranges::any_of(parts, is_large)) {
    std::vector<std::vector<Part>> next(parts.size());
    team.as_they_come(std::ssize(parts), [&](std::int64_t k) {
      Part part = std::move(parts[k]);
      if (is_large(part)) {
        next[k] = split(part.nodes, part.levels, Team(1));
      } else {
        next[k].push_back(std::move(part));
      }
    });
    parts.clear();
    for (std::vector<Part>& some : next) std::ranges::move(some, std::back_inserter(parts));
    std::ranges::sort(parts, std::greater(), [](const Part& part) { return part.nodes.size(); });
  }
  std::atomic<std::size_t> taken = 0;
  team.for_each(team.size(), [&](std::int64_t) {
    LeafOrderer leaves(levels.front());
    for (auto k = taken++; k < parts.size(); k = taken++) finish(std::move(parts[k]), leaves);
  });
}

}  // namespace
}  // namespace dissection

std::vector<int> nested_dissection(const Graph& graph, const Team& whole_team) {
  if (graph.nodes() == 0) return {};
  const Team team =
      whole_team.one_a_processor().sized_for(static_cast<std::int64_t>(dissection_cycles(graph)));
  Buffer<int> numbers(graph.nodes());
  const std::vector<int> names = dissection::breadth_first(graph, numbers);
  std::vector<int> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  dissection::dissect(
      order, dissection::coarsen(dissection::renumbered(graph, names, numbers, team), team), team);
  for (int& v : order) v = names[v];
  for (int v = 0; v < graph.nodes(); ++v) {
    if (numbers[v] < 0) order.push_back(v);
  }
  std::ranges::stable_sort(std::span(order).subspan(names.size()), {},
                           [&](int v) { return graph.degree(v); });
  return order;
}

double dissection_cycles(const Graph& graph) {
  return tuning::kDissectionCyclesPerEdge * static_cast<double>(graph.edges().size()) +
         tuning::kDissectionCyclesPerNode * graph.nodes();
}

}  // namespace treadle::detail
