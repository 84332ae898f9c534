// After Helman and JaJa: the lists are cut at sampled nodes, threads walk the pieces, and the
// pieces are then ranked as a much shorter list.
#include "scan/list_ranking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include <treadle/core/error.hpp>
#include <treadle/core/prefetch.hpp>
#include <treadle/scan/lists.hpp>

namespace treadle {
namespace detail {
namespace {

constexpr std::int64_t kNodesPerJob = 1 << 15;
// A prime, so that a list which strides through its array still meets sampled nodes.
constexpr std::int64_t kSampleEvery = 127;
// Each step of a walk is a cache miss, so a thread keeps several under way.
constexpr std::size_t kWalksAtOnce = 16;
constexpr std::int64_t kNone = -1;

/// The nodes from one that is sampled up to the next that is.
struct ListPiece {
  std::int64_t start = kNone;  // its rank
  std::int64_t length = 0;
  std::int64_t follower = kNone;
};

struct Walk {
  std::int64_t node;
  std::int64_t piece;  // kNone from a head that is not sampled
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
        linked_(size_),
        pieces_(ceil_div(size_, kSampleEvery)) {}

  bool run() {
    mark_linked_nodes();
    const std::int64_t before_samples = team_.sum_ranges(
        size_, kNodesPerJob, [&](std::int64_t i, std::int64_t end) { return walk_from(i, end); });
    if (before_samples + rank_pieces() != size_) return false;
    team_.for_ranges(size_, kNodesPerJob, [&](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i) {
        const std::int64_t piece = (ranks_[i] >> 32) - 1;
        ranks_[i] = ranks_[i] % kPieceUnit + (piece == kNone ? 0 : pieces_[piece].start);
      }
    });
    return true;
  }

 private:
  // Until its piece is ranked, a node's rank holds the piece's number above its place in it.
  static constexpr std::int64_t kPieceUnit = std::int64_t{1} << 32;

  void mark_linked_nodes() {
    const auto links = team_.sum_ranges(size_, kNodesPerJob, [&](std::int64_t i, std::int64_t end) {
      std::int64_t count = 0;
      for (; i < end; ++i) {
        if (next_[i] == kNone) continue;
        std::atomic_ref(linked_[next_[i]]).store(1, std::memory_order_relaxed);
        ++count;
      }
      return count;
    });
    if (std::ranges::count(linked_, 1) == links) return;
    for (const Index node : next_) {
      if (node != kNone && ++linked_[node] > 2) {
        throw Error(fmt::format("two nodes link to node {}, so they are not lists", node));
      }
    }
  }

  /// Walks from each head and sampled node in a range. Returns the nodes that are in no piece.
  std::int64_t walk_from(std::int64_t node, std::int64_t end) {
    std::array<Walk, kWalksAtOnce> walks{};
    std::size_t active = 0;
    std::int64_t before_samples = 0;
    while (node < end || active > 0) {
      for (; node < end && active < kWalksAtOnce; ++node) {
        const bool sampled = node % kSampleEvery == 0;
        if (sampled && linked_[node] == 0) pieces_[node / kSampleEvery].start = 0;
        if (sampled || linked_[node] == 0) {
          walks[active++] = {node, sampled ? node / kSampleEvery : kNone, 0};
        }
      }
      for (std::size_t w = active; w-- > 0;) {
        if (step(walks[w])) continue;
        if (walks[w].piece == kNone) before_samples += walks[w].steps;
        walks[w] = walks[--active];
      }
    }
    return before_samples;
  }

  /// Returns whether the walk goes on.
  bool step(Walk& walk) {
    ranks_[walk.node] = (walk.piece + 1) * kPieceUnit + walk.steps++;
    walk.node = next_[walk.node];
    if (walk.node != kNone && walk.node % kSampleEvery != 0) {
      prefetch(&next_[walk.node], 0);
      prefetch(&ranks_[walk.node], 0);
      return true;
    }
    const std::int64_t follower = walk.node == kNone ? kNone : walk.node / kSampleEvery;
    if (walk.piece != kNone) {
      pieces_[walk.piece].length = walk.steps;
      pieces_[walk.piece].follower = follower;
    } else if (follower != kNone) {
      pieces_[follower].start = walk.steps;
    }
    return false;
  }

  /// Returns the nodes in the pieces that a head leads to.
  std::int64_t rank_pieces() {
    std::vector<ListPiece*> firsts;
    for (ListPiece& piece : pieces_) {
      if (piece.start != kNone) firsts.push_back(&piece);
    }
    std::int64_t nodes = 0;
    for (const ListPiece* piece : firsts) {
      for (nodes += piece->length; piece->follower != kNone; nodes += piece->length) {
        pieces_[piece->follower].start = piece->start + piece->length;
        piece = &pieces_[piece->follower];
      }
    }
    return nodes;
  }

  std::span<const Index> next_;
  std::span<std::int64_t> ranks_;
  std::int64_t size_;
  Team team_;
  std::vector<std::uint8_t> linked_;
  std::vector<ListPiece> pieces_;
};

}  // namespace

template <class Index>
void check_links(const char* name, std::span<const Index> links, std::int64_t most,
                 const Team& team) {
  const std::int64_t size = std::ssize(links);
  if (size > most) throw Error(fmt::format("{} nodes are over the limit of {}", size, most));
  team.sized_for(size).for_ranges(size, kNodesPerJob, [&](std::int64_t i, std::int64_t end) {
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
