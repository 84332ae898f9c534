// A walk around a forest enters and leaves each node once. Those events form a linked list, and all
// else follows from their ranks and from a scan that counts the entries.
#include <treadle/core/error.hpp>
#include <treadle/scan/detail/counting_sort.hpp>
#include <treadle/scan/lists.hpp>

#include "scan/list_ranking.hpp"

namespace treadle {
namespace {

using detail::Team;

constexpr std::int64_t kCyclesPerNode = 20;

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

/// Roots are family 0, and the children of node v are family v + 1.
template <class Index>
struct Families {
  std::span<const Index> parent;

  std::int64_t size() const { return std::ssize(parent); }
  std::int64_t operator[](std::int64_t node) const { return std::int64_t{parent[node]} + 1; }
};

/// The event that follows each event.
template <class Index>
Buffer<std::int64_t> link_events(const Families<Index>& family_of, const Team& team) {
  const std::int64_t nodes = family_of.size();
  Buffer<std::int32_t> members(nodes);
  const auto starts = counting_sort(family_of, nodes + 1, team,
                                    [&](std::int64_t node, std::int64_t end, const auto& place) {
                                      for (; node < end; ++node)
                                        members[place(node)] = static_cast<std::int32_t>(node);
                                    });

  Buffer<std::int64_t> next(2 * nodes);
  for_nodes(nodes, team, [&](std::int64_t node) {
    const bool is_leaf = starts[node + 1] == starts[node + 2];
    next[entering(node)] = is_leaf ? leaving(node) : entering(members[starts[node + 1]]);
  });
  for_nodes(nodes, team, [&](std::int64_t k) {
    const std::int64_t family = family_of[members[k]];
    // After the last root comes leaving(-1), which is -1 and so ends the list.
    next[leaving(members[k])] =
        k + 1 < starts[family + 1] ? entering(members[k + 1]) : leaving(family - 1);
  });
  return next;
}

template <class Index>
EulerTour tour_of(std::span<const Index> parent, const Team& whole_team) {
  check_links("parent", parent, detail::kMostListNodes / 2, whole_team);
  const std::int64_t nodes = std::ssize(parent);
  const Team team = whole_team.sized_for(kCyclesPerNode * nodes);
  Buffer<std::int64_t> next = link_events(Families<Index>{parent}, team);
  Buffer<std::int64_t> time(2 * nodes);
  if (!detail::rank_lists<std::int64_t>(next, time, team)) {
    throw Error("a node is its own ancestor, so the parents do not form a forest");
  }

  Buffer<std::int64_t> entries_before = std::move(next);
  for_nodes(nodes, team, [&](std::int64_t node) {
    entries_before[time[entering(node)]] = 1;
    entries_before[time[leaving(node)]] = 0;
  });
  if (nodes > 0) counts_to_offsets(entries_before, team);

  EulerTour tour;
  for (auto* each : {&tour.depth, &tour.subtree_size, &tour.preorder, &tour.postorder}) {
    each->resize(nodes);
  }
  for_nodes(nodes, team, [&](std::int64_t node) {
    const std::int64_t entered = entries_before[time[entering(node)]];
    const std::int64_t left = time[entering(node)] - entered;
    const std::int64_t size = (time[leaving(node)] - time[entering(node)] + 1) / 2;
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
