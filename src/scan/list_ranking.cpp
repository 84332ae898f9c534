// List ranking after Helman and JaJa: the lists are cut at splitters, threads walk the sublists,
// and those are then ranked as a much shorter list.
#include "scan/list_ranking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include <treadle/core/error.hpp>
#include <treadle/core/prefetch.hpp>
#include <treadle/scan/lists.hpp>

#include "scan/tuning.hpp"

namespace treadle {
namespace detail {
namespace {

constexpr std::int64_t kNone = -1;

/// The nodes from one splitter up to the next.
struct Sublist {
  std::int64_t start = kNone;  // the rank of its splitter
  std::int64_t length = 0;
  std::int64_t successor = kNone;
};

struct Walk {
  std::int64_t node;
  std::int64_t sublist;  // kNone from a head that is no splitter
  std::int64_t steps;
};

template <class Index>
class ListRanking {
 public:
  ListRanking(std::span<const Index> next, std::span<std::int64_t> ranks, const Team& team)
      : next_(next),
        ranks_(ranks),
        size_(std::ssize(next)),
        team_(team),
        has_predecessor_(size_),
        sublists_(ceil_div(size_, tuning::kSplitterSpacing)) {}

  bool run() {
    mark_predecessors();
    const std::int64_t before_splitters =
        team_.sum_ranges(size_, tuning::kListGrain,
                         [&](std::int64_t i, std::int64_t end) { return walk_from(i, end); });
    if (before_splitters + rank_sublists() != size_) return false;
    team_.for_ranges(size_, tuning::kListGrain, [&](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i) {
        const std::int64_t sublist = (ranks_[i] >> 32) - 1;
        ranks_[i] = ranks_[i] % kSublistUnit + (sublist == kNone ? 0 : sublists_[sublist].start);
      }
    });
    return true;
  }

 private:
  // Until the sublists are ranked, ranks_ holds (sublist + 1) * kSublistUnit + the local rank.
  static constexpr std::int64_t kSublistUnit = std::int64_t{1} << 32;

  void mark_predecessors() {
    const auto links =
        team_.sum_ranges(size_, tuning::kListGrain, [&](std::int64_t i, std::int64_t end) {
          std::int64_t count = 0;
          for (; i < end; ++i) {
            if (next_[i] == kNone) continue;
            std::atomic_ref(has_predecessor_[next_[i]]).store(1, std::memory_order_relaxed);
            ++count;
          }
          return count;
        });
    if (std::ranges::count(has_predecessor_, 1) == links) return;
    for (const Index node : next_) {
      if (node != kNone && ++has_predecessor_[node] > 2) {
        throw Error(fmt::format("two nodes link to node {}, so they are not lists", node));
      }
    }
  }

  /// Walks from each head and splitter in a range. Returns how many nodes are in no sublist.
  std::int64_t walk_from(std::int64_t node, std::int64_t end) {
    std::array<Walk, tuning::kInterleavedWalks> walks{};
    std::size_t active = 0;
    std::int64_t before_splitters = 0;
    while (node < end || active > 0) {
      for (; node < end && active < tuning::kInterleavedWalks; ++node) {
        const bool is_splitter = node % tuning::kSplitterSpacing == 0;
        if (is_splitter && has_predecessor_[node] == 0)
          sublists_[node / tuning::kSplitterSpacing].start = 0;
        if (is_splitter || has_predecessor_[node] == 0) {
          walks[active++] = {node, is_splitter ? node / tuning::kSplitterSpacing : kNone, 0};
        }
      }
      for (std::size_t w = active; w-- > 0;) {
        if (step(walks[w])) continue;
        if (walks[w].sublist == kNone) before_splitters += walks[w].steps;
        walks[w] = walks[--active];
      }
    }
    return before_splitters;
  }

  /// Returns whether the walk goes on.
  bool step(Walk& walk) {
    ranks_[walk.node] = (walk.sublist + 1) * kSublistUnit + walk.steps++;
    walk.node = next_[walk.node];
    if (walk.node != kNone && walk.node % tuning::kSplitterSpacing != 0) {
      prefetch(&next_[walk.node], 0);
      prefetch(&ranks_[walk.node], 0);
      return true;
    }
    const std::int64_t successor =
        walk.node == kNone ? kNone : walk.node / tuning::kSplitterSpacing;
    if (walk.sublist != kNone) {
      sublists_[walk.sublist].length = walk.steps;
      sublists_[walk.sublist].successor = successor;
    } else if (successor != kNone) {
      sublists_[successor].start = walk.steps;
    }
    return false;
  }

  /// Returns how many nodes are in the sublists that a head leads to. The others lie on cycles.
  std::int64_t rank_sublists() {
    std::vector<Sublist*> firsts;
    for (Sublist& sublist : sublists_) {
      if (sublist.start != kNone) firsts.push_back(&sublist);
    }
    std::int64_t nodes = 0;
    for (const Sublist* sublist : firsts) {
      for (nodes += sublist->length; sublist->successor != kNone; nodes += sublist->length) {
        sublists_[sublist->successor].start = sublist->start + sublist->length;
        sublist = &sublists_[sublist->successor];
      }
    }
    return nodes;
  }

  std::span<const Index> next_;
  std::span<std::int64_t> ranks_;
  std::int64_t size_;
  Team team_;
  std::vector<std::uint8_t> has_predecessor_;
  std::vector<Sublist> sublists_;
};

}  // namespace

template <class Index>
void check_links(const char* name, std::span<const Index> links, std::int64_t most,
                 const Team& team) {
  const std::int64_t size = std::ssize(links);
  if (size > most) throw Error(fmt::format("{} nodes are over the limit of {}", size, most));
  team.sized_for(size).for_ranges(size, tuning::kListGrain, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      if (links[i] >= kNone && links[i] < size) continue;
      throw Error(fmt::format("{}[{}] is {}, which is neither -1 nor one of the {} nodes", name, i,
                              links[i], size));
    }
  });
}

template <class Index>
bool rank_lists(std::span<const Index> next, std::span<std::int64_t> ranks, const Team& team) {
  return ListRanking(next, ranks, team.sized_for(std::ssize(next))).run();
}

template void check_links(const char*, std::span<const std::int32_t>, std::int64_t, const Team&);
template void check_links(const char*, std::span<const std::int64_t>, std::int64_t, const Team&);
template bool rank_lists(std::span<const std::int64_t>, std::span<std::int64_t>, const Team&);

}  // namespace detail

std::vector<std::int64_t> rank_list(Indices next, ThreadOptions options) {
  const detail::Team team(options.threads);
  const auto rank = [&](auto links) {
    check_links("next", links, detail::kMostListNodes, team);
    std::vector<std::int64_t> ranks(links.size());
    if (!rank_lists(links, ranks, team))
      throw Error("the links form a cycle, so they are not lists");
    return ranks;
  };
  return std::visit(rank, detail::span_of(next));
}

}  // namespace treadle
