#pragma once

#include <span>
#include <vector>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// AMD and METIS count in 32 bits, and need room to spare.
inline constexpr std::int64_t kMostGraphEntries = 1'500'000'000;

/// The compressed adjacency graph of a symmetric pattern. Consecutive rows with one pattern, such
/// as the unknowns of a mesh point, are one node (a supervariable), if that shrinks the graph
/// enough.
class Graph {
 public:
  /// Throws Error if edges and nodes exceed kMostGraphEntries.
  Graph(const Pattern& a, const Team& team);

  int nodes() const { return static_cast<int>(first_rows_.size()) - 1; }
  int rows() const { return first_rows_.back(); }
  int first_row(int node) const { return first_rows_[node]; }
  int weight(int node) const { return first_rows_[node + 1] - first_rows_[node]; }

  /// In rising order, without the node itself.
  std::span<const int> neighbours(int node) const {
    return {edges_.data() + offsets_[node], edges_.data() + offsets_[node + 1]};
  }
  std::span<const int> offsets() const { return offsets_; }
  /// Each edge is there from both ends.
  std::span<const int> edges() const { return edges_; }

  friend bool operator==(const Graph& a, const Graph& b) {
    return a.first_rows_ == b.first_rows_ && a.offsets_ == b.offsets_ &&
           std::ranges::equal(a.edges_, b.edges_);
  }

 private:
  std::vector<int> first_rows_;
  std::vector<int> offsets_;
  Buffer<int> edges_;
};

}  // namespace treadle::detail
