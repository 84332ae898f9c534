#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

inline constexpr int kMaxBlockSize = 6;

/// A partition into block rows or block columns, called nodes, of at most `size` indices. A block
/// always spans `size` indices and ends where its node ends, so that of a short node overlaps the
/// node before with padding. The first node is never short.
class Nodes {
 public:
  /// Nodes of `size` each, but for the last. There must be at least that many indices.
  Nodes(std::int64_t indices, int size) : indices_(indices), size_(size) {}

  /// PETSc's inodes: nodes that follow the runs of rows with one pattern in a square matrix, such
  /// as the unknowns of a mesh point. Empty if runs are rare, or if uniform nodes fit them as well.
  static std::optional<Nodes> inodes(const Pattern& a, const Team& team);

  int size() const { return size_; }
  std::int64_t count() const {
    return cut_ ? std::ssize(cut_->starts) - 1 : ceil_div(indices_, size_);
  }

  /// Also defined for count(), where it is the end of the last node.
  std::int64_t start(std::int64_t node) const {
    return cut_ ? cut_->starts[node] : std::min(indices_, node * size_);
  }
  std::int64_t containing(std::int32_t index) const {
    return cut_ ? cut_->nodes[index] : index / size_;
  }
  std::int64_t block_start(std::int64_t node) const { return start(node + 1) - size_; }

 private:
  struct Cut {
    std::vector<std::int32_t> starts;
    std::vector<std::int32_t> nodes;  // of each index
  };

  std::int64_t indices_;
  int size_;
  std::shared_ptr<const Cut> cut_;
};

}  // namespace treadle::detail
