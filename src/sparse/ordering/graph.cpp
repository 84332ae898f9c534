#include "sparse/ordering/graph.hpp"

#include <fmt/core.h>

#include <numeric>

#include "core/failures.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

std::vector<int> first_rows_of_nodes(const Pattern& a) {
  std::vector<int> firsts;
  firsts.reserve(a.rows + 1);
  for (int i = 0; i < a.rows; ++i) {
    const bool repeats = i > 0 && std::ranges::equal(a.columns_of(i), a.columns_of(i - 1)) &&
                         std::ranges::binary_search(a.columns_of(i), i);
    if (!repeats) firsts.push_back(i);
  }
  if (static_cast<double>(firsts.size()) >
      tuning::kMaxCompressedNodesPerRow * static_cast<double>(a.rows)) {
    firsts.resize(a.rows);
    std::iota(firsts.begin(), firsts.end(), 0);
  }
  firsts.push_back(static_cast<int>(a.rows));
  return firsts;
}

}  // namespace

Graph::Graph(const Pattern& a, const Team& whole_team)
    : first_rows_(first_rows_of_nodes(a)), offsets_(first_rows_.size()) {
  const bool merges = nodes() < rows();
  std::vector<int> node_starting_at(merges ? rows() : 0, -1);
  for (int node = 0; merges && node < nodes(); ++node) node_starting_at[first_row(node)] = node;

  const auto for_neighbours = [&](std::int64_t node, const auto& visit) {
    for (const int j : a.columns_of(first_rows_[node])) {
      const int other = merges ? node_starting_at[j] : j;
      if (other >= 0 && other != node) visit(other);
    }
  };
  const Team team = team_for(a, whole_team);
  team.for_ranges(nodes(), tuning::kGraphGrain, [&](std::int64_t node, std::int64_t end) {
    for (; node < end; ++node) for_neighbours(node, [&](int) { ++offsets_[node + 1]; });
  });
  const std::int64_t edges = std::reduce(offsets_.begin(), offsets_.end(), std::int64_t{0});
  if (edges + nodes() > kMostGraphEntries) {
    throw Declined(Declined::Cause::size,
                   fmt::format("the matrix has {} entries, and no more than {} can be ordered",
                               a.nonzeros(), kMostGraphEntries));
  }
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  edges_ = Buffer<int>(edges);
  team.for_ranges(nodes(), tuning::kGraphGrain, [&](std::int64_t node, std::int64_t end) {
    int* next = edges_.data() + offsets_[node];
    for (; node < end; ++node) for_neighbours(node, [&](int other) { *next++ = other; });
  });
}

}  // namespace treadle::detail
