#pragma once

#include <span>
#include <vector>

#include "direct/symbolic/supernodes.hpp"

namespace treadle::detail {

/// Supernode `source` updates an ancestor. `begin` indexes the first of its off-diagonal rows that
/// is a column of that ancestor.
struct Update {
  int source;
  int begin;
};

/// Symbolic factorisation: the row indices of each supernode, and the descendants that update it.
class RowStructure {
 public:
  RowStructure(const Graph& graph, std::span<const int> order, const Supernodes& supernodes);

  static double max_bytes(const Supernodes& supernodes);

  /// The rows below the diagonal block, sorted.
  std::span<const int> rows_below(const Supernode& node) const {
    return {rows_.data() + node.rows_start, static_cast<std::size_t>(node.below)};
  }
  std::span<const Update> updates_of(int target) const {
    return {updates_.data() + update_offsets_[target],
            updates_.data() + update_offsets_[target + 1]};
  }
  /// The rows of the source that are columns of the target.
  std::span<const int> rows_in_target(const Supernode& source, int begin,
                                      const Supernode& target) const {
    const auto rows = rows_below(source).subspan(begin);
    return {rows.begin(), std::ranges::lower_bound(rows, target.end())};
  }

 private:
  Buffer<int> rows_;
  std::vector<std::int64_t> update_offsets_;
  Buffer<Update> updates_;
};

}  // namespace treadle::detail
