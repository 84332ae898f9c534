// The least vertex cut in a band, by Dinic's maximum flow. Node i of the band is split into an
// entrance 2 i and an exit 2 i + 1, between which its weight may flow.
#include <algorithm>
#include <climits>
#include <numeric>
#include <utility>

#include "sparse/ordering/dissection/bisection.hpp"
#include "sparse/ordering/dissection/tuning.hpp"

namespace treadle::detail::dissection {
namespace {

class Network {
 public:
  /// `for_arcs(visit)` calls `visit(from, to, capacity)` for each arc.
  template <class ForArcs>
  Network(int nodes, const ForArcs& for_arcs) : firsts_(nodes + 1), distances_(nodes) {
    for_arcs([&](int from, int to, int) { ++firsts_[from], ++firsts_[to]; });
    std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
    arcs_ = Buffer<Arc>(firsts_.back());
    for_arcs([&](int from, int to, int capacity) {
      const int forward = --firsts_[from];
      const int backward = --firsts_[to];
      arcs_[forward] = {to, backward, capacity};
      arcs_[backward] = {from, forward, 0};
    });
  }

  void saturate(int source, int sink) {
    while (search(source, false, sink)) {
      next_.assign(firsts_.begin(), firsts_.end());
      block(source, sink);
    }
  }

  /// Finds the nodes that flow could still reach from `start`, or with `backward` come from.
  /// Returns whether `goal` is one, and then goes no further.
  bool search(int start, bool backward, int goal) {
    std::ranges::fill(distances_, -1);
    distances_[start] = 0;
    queue_.assign(1, start);
    for (std::size_t head = 0; head < queue_.size() && !is_reached(goal); ++head) {
      const int v = queue_[head];
      for (const Arc& arc : std::span(arcs_).subspan(firsts_[v], firsts_[v + 1] - firsts_[v])) {
        if ((backward ? arcs_[arc.reverse] : arc).room == 0 || is_reached(arc.to)) continue;
        distances_[arc.to] = distances_[v] + 1;
        queue_.push_back(arc.to);
      }
    }
    return is_reached(goal);
  }

  bool is_reached(int v) const { return distances_[v] >= 0; }

 private:
  struct Arc {
    int to;
    int reverse;
    int room;
  };

  /// Saturates all shortest paths. They are followed back from the sink, so that few are dead ends.
  void block(int source, int sink) {
    std::vector<int>& path = queue_;  // of reversed arcs
    path.clear();
    for (int v = sink;; v = path.empty() ? sink : arcs_[path.back()].to) {
      if (v == source) {
        augment(path);
        continue;
      }
      int& k = next_[v];
      const auto leads_on = [&](const Arc& arc) {
        return distances_[arc.to] == distances_[v] - 1 && arcs_[arc.reverse].room > 0;
      };
      while (k < firsts_[v + 1] && !leads_on(arcs_[k])) ++k;
      if (k < firsts_[v + 1]) {
        path.push_back(k);
      } else if (path.empty()) {
        return;
      } else {
        distances_[v] = -1;
        path.pop_back();
      }
    }
  }

  /// Also cuts the path short at its first full arc.
  void augment(std::vector<int>& path) {
    const auto room_of = [&](int k) { return arcs_[arcs_[k].reverse].room; };
    const auto narrowest = std::ranges::min_element(path, {}, room_of);
    const int flow = room_of(*narrowest);
    for (const int k : path) {
      arcs_[k].room += flow;
      arcs_[arcs_[k].reverse].room -= flow;
    }
    path.erase(narrowest, path.end());
  }

  std::vector<int> firsts_;
  Buffer<Arc> arcs_;
  std::vector<int> distances_;
  std::vector<int> queue_;
  std::vector<int> next_;
};

/// The separator, and then the nearest nodes of each half, up to kFlowBand times its weight.
std::vector<int> nodes_near(const Level& level, const Bisection& now, std::vector<int>& indices) {
  std::vector<int> nodes = now.separator;
  for (int i = 0; i < std::ssize(nodes); ++i) indices[nodes[i]] = i;
  std::array<double, 2> room{};
  for (const Side side : {kLeft, kRight})
    room[side] = std::min(tuning::kFlowBand * now.weights[kSeparator], now.weights[side] / 2.0);
  for (std::size_t head = 0; head < nodes.size(); ++head) {
    for (const int u : level.neighbours(nodes[head])) {
      if (indices[u] >= 0 || room[now.sides[u]] < level.nodes[u].weight) continue;
      room[now.sides[u]] -= level.nodes[u].weight;
      indices[u] = static_cast<int>(nodes.size());
      nodes.push_back(u);
    }
  }
  return nodes;
}

/// Each node becomes an arc with its weight for capacity. The source and the sink come last.
Network network_of(const Level& level, const Bisection& bisection, std::span<const int> nodes,
                   std::span<const int> indices) {
  const auto size = static_cast<int>(nodes.size());
  const int source = 2 * size;
  const int sink = source + 1;
  const auto arcs = [&](const auto& visit) {
    for (int i = 0; i < size; ++i) {
      std::array<bool, 2> borders{};
      for (const int u : level.neighbours(nodes[i])) {
        if (indices[u] >= 0) visit(2 * i + 1, 2 * indices[u], INT_MAX);
        if (indices[u] < 0) borders[bisection.sides[u]] = true;
      }
      visit(2 * i, 2 * i + 1, level.nodes[nodes[i]].weight);
      if (borders[kLeft]) visit(source, 2 * i, INT_MAX);
      if (borders[kRight]) visit(2 * i + 1, sink, INT_MAX);
    }
  };
  return {sink + 1, arcs};
}

}  // namespace

bool refine_by_flow(const Level& level, Bisection& bisection) {
  std::vector<int> indices(level.size(), -1);
  const std::vector<int> nodes = nodes_near(level, bisection, indices);
  const auto size = static_cast<int>(nodes.size());
  const int source = 2 * size;
  const int sink = source + 1;
  Network network = network_of(level, bisection, nodes, indices);
  network.saturate(source, sink);

  // The least cuts nearest to the source and to the sink may differ in balance.
  bool gains = false;
  std::vector<Side> sides(size);
  for (const Side near : {kLeft, kRight}) {
    if (near == kRight) network.search(sink, true, source);
    Weights weights = bisection.weights;
    for (int i = 0; i < size; ++i) {
      sides[i] = network.is_reached(2 * i + near) ? kSeparator : static_cast<Side>(1 - near);
      if (network.is_reached(2 * i + 1 - near)) sides[i] = near;
      weights[bisection.sides[nodes[i]]] -= level.nodes[nodes[i]].weight;
      weights[sides[i]] += level.nodes[nodes[i]].weight;
    }
    if (cost_of(weights) >= bisection.cost()) continue;
    gains = true;
    bisection.weights = weights;
    bisection.separator.clear();
    for (int i = 0; i < size; ++i) {
      bisection.sides[nodes[i]] = sides[i];
      if (sides[i] == kSeparator) bisection.separator.push_back(nodes[i]);
    }
  }
  return gains;
}

}  // namespace treadle::detail::dissection
