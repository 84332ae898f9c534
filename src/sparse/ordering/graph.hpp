#pragma once

#include <span>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// The orderings count in 32 bits, and need room to spare.
inline constexpr std::int64_t kMostGraphEntries = 1'500'000'000;

/// The compressed adjacency graph of a square pattern. Rows with one pattern, such as the unknowns
/// of a mesh point, are one node (a supervariable), if that shrinks the graph enough.
class Graph {
 public:
  Graph() = default;

  /// Of a symmetric pattern. Throws Declined if edges and nodes exceed kMostGraphEntries.
  Graph(const Pattern& a, const Team& team);

  /// Of A + A'.
  static Graph of_sum(const Pattern& a, const Pattern& transposed, const Team& team);

  /// The same graph, whose node k is `order[k]`.
  Graph renumbered(std::span<const int> order, const Team& team) const;

  int nodes() const { return static_cast<int>(first_rows_.size()) - 1; }
  int rows() const { return static_cast<int>(rows_.size()); }
  int weight(int node) const { return first_rows_[node + 1] - first_rows_[node]; }
  std::span<const int> rows_of(int node) const {
    return {rows_.data() + first_rows_[node], rows_.data() + first_rows_[node + 1]};
  }

  /// Without the node itself.
  std::span<const int> neighbours(int node) const {
    return {edges_.data() + offsets_[node], edges_.data() + offsets_[node + 1]};
  }
  int degree(int node) const { return offsets_[node + 1] - offsets_[node]; }
  std::span<const int> offsets() const { return offsets_; }
  /// Each edge is there from both ends.
  std::span<const int> edges() const { return edges_; }

 private:
  Buffer<int> first_rows_{1, 0};  // of each node, in rows_
  Buffer<int> rows_;
  Buffer<int> offsets_{1, 0};
  Buffer<int> edges_;
};

}  // namespace treadle::detail
