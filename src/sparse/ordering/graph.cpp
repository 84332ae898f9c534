#include "sparse/ordering/graph.hpp"

#include <fmt/core.h>

#include <numeric>

#include "core/failures.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

std::uint32_t signature_of(std::span<const std::int32_t> columns) {
  std::uint32_t sum = 0;
  for (const std::uint32_t j : columns) sum += j;
  return sum;
}

/// For each row, the first with the same columns. Such rows hold each other, so only a row's own
/// columns are searched.
Buffer<int> find_leaders(const Pattern& a, const Team& team) {
  Buffer<std::uint32_t> signatures(a.rows);
  for_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) signatures[i] = signature_of(a.columns_of(i));
  });
  Buffer<int> leaders(a.rows);
  const std::int64_t nodes = sum_over_rows(a, team, [&](std::int64_t i, std::int64_t end) {
    std::int64_t count = 0;
    for (; i < end; ++i) {
      const auto columns = a.columns_of(i);
      const auto found = std::ranges::find_if(columns, [&](int j) {
        return j >= i ||
               (signatures[j] == signatures[i] && std::ranges::equal(columns, a.columns_of(j)));
      });
      leaders[i] = static_cast<int>(found == columns.end() ? i : std::min<std::int64_t>(*found, i));
      count += leaders[i] == i ? 1 : 0;
    }
    return count;
  });
  if (static_cast<double>(nodes) > tuning::kMaxCompressedNodesPerRow * static_cast<double>(a.rows))
    std::iota(leaders.begin(), leaders.end(), 0);
  return leaders;
}

}  // namespace

Graph::Graph(const Pattern& a, const Team& whole_team) : rows_(a.rows) {
  const Team team = team_for(a, whole_team);
  const Buffer<int> leaders = find_leaders(a, team);
  Buffer<int> led_by(a.rows);  // the node that each row leads, or -1
  int count = 0;
  for (int i = 0; i < a.rows; ++i) led_by[i] = leaders[i] == i ? count++ : -1;
  first_rows_ = Buffer<int>(count + 1, 0);
  for (const int leader : leaders) ++first_rows_[led_by[leader]];
  std::partial_sum(first_rows_.begin(), first_rows_.end(), first_rows_.begin());
  for (int i = rows(); i-- > 0;) rows_[--first_rows_[led_by[leaders[i]]]] = i;

  const bool merges = nodes() < rows();
  const auto for_neighbours = [&](std::int64_t node, const auto& visit) {
    for (const int j : a.columns_of(rows_[first_rows_[node]])) {
      const int other = merges ? led_by[j] : j;
      if (other >= 0 && other != node) visit(other);
    }
  };
  offsets_ = Buffer<int>(count + 1, 0);
  team.for_ranges(nodes(), tuning::kGraphGrain, [&](std::int64_t node, std::int64_t end) {
    for (; node < end; ++node) {
      int neighbours = 0;
      for_neighbours(node, [&](int) { ++neighbours; });
      offsets_[node + 1] = neighbours;
    }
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

Graph Graph::renumbered(std::span<const int> order, const Team& team) const {
  Graph to;
  to.first_rows_ = to.offsets_ = Buffer<int>(nodes() + 1, 0);
  to.rows_ = Buffer<int>(rows());
  to.edges_ = Buffer<int>(edges_.size());
  Buffer<int> numbers(nodes());
  for (int k = 0; k < nodes(); ++k) {
    numbers[order[k]] = k;
    to.first_rows_[k + 1] = to.first_rows_[k] + weight(order[k]);
    to.offsets_[k + 1] = to.offsets_[k] + degree(order[k]);
  }
  const auto move = [&](std::int64_t begin, std::int64_t end) {
    constexpr int kAhead = 8;
    for (auto k = begin; k < end; ++k) {
      if (k + 2 * kAhead < end) prefetch(&offsets_[order[k + 2 * kAhead]], 0);
      if (k + kAhead < end) prefetch<2 * kCacheLine>(neighbours(order[k + kAhead]).data(), 0);
      int* next = to.rows_.data() + to.first_rows_[k];
      for (const int row : rows_of(order[k])) *next++ = row;
      next = to.edges_.data() + to.offsets_[k];
      for (const int other : neighbours(order[k])) *next++ = numbers[other];
    }
  };
  team.sized_for(4 * edges_.size()).for_ranges(nodes(), tuning::kGraphGrain, move);
  return to;
}

Graph Graph::of_sum(const Pattern& a, const Pattern& transposed, const Team& team) {
  // Each union is written where it has room, and the rows are then closed up.
  const auto room_of = [&](std::int64_t i) { return a.offsets[i] + transposed.offsets[i]; };
  Buffer<std::int64_t> offsets(a.rows + 1, 0);
  Buffer<std::int32_t> columns(room_of(a.rows));
  const auto bounds = split_rows(a, 1, team_for(a, team).size());
  team.for_each(std::ssize(bounds) - 1, [&](std::int64_t part) {
    std::int32_t* next = columns.data() + room_of(bounds[part]);
    for (std::int64_t i = bounds[part]; i < bounds[part + 1]; ++i) {
      const auto own = a.columns_of(i);
      const auto other = transposed.columns_of(i);
      std::int32_t* const end = std::ranges::equal(own, other)
                                    ? std::ranges::copy(own, next).out
                                    : std::ranges::set_union(own, other, next).out;
      offsets[i + 1] = end - std::exchange(next, end);
    }
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  for (std::size_t part = 1; part + 1 < bounds.size(); ++part) {
    const std::int32_t* const from = columns.data() + room_of(bounds[part]);
    std::int32_t* const to = columns.data() + offsets[bounds[part]];
    if (to != from) std::copy(from, from + offsets[bounds[part + 1]] - offsets[bounds[part]], to);
  }
  return {{a.rows, a.cols, offsets.data(), columns.data()}, team};
}

}  // namespace treadle::detail
