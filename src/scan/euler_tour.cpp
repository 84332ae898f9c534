// The Euler tour technique (Tarjan and Vishkin). A depth-first walk enters and leaves each node
// once, and those events form a linked list. Depths, sizes, preorder and postorder follow from list
// ranking and a prefix sum over the entering events.
#include <treadle/core/error.hpp>
#include <treadle/scan/detail/counting_sort.hpp>
#include <treadle/scan/lists.hpp>

#include "scan/list_ranking.hpp"
#include "scan/tuning.hpp"

namespace treadle {
namespace {

using detail::Team;

std::int64_t entering(std::int64_t node) {
  return 2 * node;
}

std::int64_t leaving(std::int64_t node) {
  return 2 * node + 1;
}

template <class Work>
void for_nodes(std::int64_t nodes, const Team& team, const Work& work) {
  team.for_ranges(nodes, detail::kScanBlock, [&](std::int64_t node, std::int64_t end) {
    for (; node < end; ++node) work(node);
  });
}

/// Sort keys that group siblings: 0 for a root, and v + 1 for a child of node v.
template <class Index>
struct ParentKeys {
  std::span<const Index> parent;

  std::int64_t size() const { return std::ssize(parent); }
  std::int64_t operator[](std::int64_t node) const { return std::int64_t{parent[node]} + 1; }
};

/// The successor of each event in the tour.
template <class Index>
Buffer<std::int64_t> link_tour(const ParentKeys<Index>& key_of, const Team& team) {
  const std::int64_t nodes = key_of.size();
  Buffer<std::int32_t> children(nodes);
  const auto starts = counting_sort(key_of, nodes + 1, team,
                                    [&](std::int64_t node, std::int64_t end, const auto& place) {
                                      for (; node < end; ++node)
                                        children[place(node)] = static_cast<std::int32_t>(node);
                                    });

  Buffer<std::int64_t> next(2 * nodes);
  for_nodes(nodes, team, [&](std::int64_t node) {
    const bool is_leaf = starts[node + 1] == starts[node + 2];
    next[entering(node)] = is_leaf ? leaving(node) : entering(children[starts[node + 1]]);
  });
  for_nodes(nodes, team, [&](std::int64_t k) {
    const std::int64_t key = key_of[children[k]];
    // After the last root comes leaving(-1), which is -1 and so ends the list.
    next[leaving(children[k])] =
        k + 1 < starts[key + 1] ? entering(children[k + 1]) : leaving(key - 1);
  });
  return next;
}

template <class Index>
EulerTour tour_of(std::span<const Index> parent, const Team& whole_team) {
  check_links("parent", parent, detail::kMostListNodes / 2, whole_team);
  const std::int64_t nodes = std::ssize(parent);
  const Team team = whole_team.sized_for(detail::tuning::kEulerTourCyclesPerNode * nodes);
  Buffer<std::int64_t> next = link_tour(ParentKeys<Index>{parent}, team);
  Buffer<std::int64_t> rank(2 * nodes);
  if (!detail::rank_lists<std::int64_t>(next, rank, team)) {
    throw Error("a node is its own ancestor, so the parents do not form a forest");
  }

  Buffer<std::int64_t> entries_before = std::move(next);
  for_nodes(nodes, team, [&](std::int64_t node) {
    entries_before[rank[entering(node)]] = 1;
    entries_before[rank[leaving(node)]] = 0;
  });
  if (nodes > 0) counts_to_offsets(entries_before, team);

  EulerTour tour;
  for (auto* each : {&tour.depth, &tour.subtree_size, &tour.preorder, &tour.postorder}) {
    each->resize(nodes);
  }
  for_nodes(nodes, team, [&](std::int64_t node) {
    const std::int64_t entered = entries_before[rank[entering(node)]];
    const std::int64_t left = rank[entering(node)] - entered;
    const std::int64_t size = (rank[leaving(node)] - rank[entering(node)] + 1) / 2;
    tour.depth[node] = entered - left;
    tour.subtree_size[node] = size;
    tour.preorder[node] = entered;
    tour.postorder[node] = left + size - 1;
  });
  return tour;
}

}  // namespace

EulerTour euler_tour(Indices parent, ThreadOptions options) {
  return std::visit([&](auto links) { return tour_of(links, Team(options.threads)); },
                    detail::span_of(parent));
}

}  // namespace treadle
