// The pattern of a BSR matrix. A node is a block row or a block column.
#pragma once

#include <array>
#include <cstdint>

#include <treadle/core/buffer.hpp>

#include "sparse/formats/nodes.hpp"

namespace treadle::detail {

struct Blocking {
  Nodes rows;
  Nodes columns;
  /// Only blocks up to the diagonal are kept, and each node's row ends with its diagonal block.
  bool symmetric = false;

  int size() const { return rows.size(); }
};

/// Bit c of byte r is set if the block has an entry at (r, c). The rest is padding.
using BlockMask = std::uint64_t;

/// Calls `visit(first column, mask)` for the blocks in the rows of `node`, from left to right.
template <class Visit>
void for_blocks_of(const Pattern& a, const Blocking& blocking, std::int64_t node,
                   const Visit& visit) {
  const int size = blocking.size();
  const std::int64_t top = blocking.rows.block_start(node);
  const std::int64_t padding = blocking.rows.start(node) - top;
  const std::int64_t* const ends = a.offsets + top + 1;
  std::array<std::int64_t, kMaxBlockSize> next{};
  std::copy_n(a.offsets + top, size, next.begin());
  const auto last = static_cast<std::int32_t>(blocking.symmetric ? top + padding : a.cols);
  for (std::int32_t lowest = -1; lowest != last;) {
    lowest = last;
    for (auto r = padding; r < size; ++r) {
      if (next[r] < ends[r]) lowest = std::min(lowest, a.columns[next[r]]);
    }
    if (lowest == a.cols) return;
    const std::int64_t left = blocking.columns.block_start(blocking.columns.containing(lowest));
    BlockMask mask = 0;
    for (auto r = padding; r < size; ++r) {
      std::int64_t k = next[r];
      for (; k < ends[r] && a.columns[k] - left < size; ++k) {
        mask |= BlockMask{1} << (8 * r + a.columns[k] - left);
      }
      next[r] = k;
    }
    visit(static_cast<std::int32_t>(left), mask);
  }
}

struct BsrPattern {
  BsrPattern(const Pattern& a, const Blocking& blocking, const Team& team);

  std::int64_t nodes() const { return offsets.size() - 1; }
  std::int64_t bytes() const {
    return first_rows.bytes() + offsets.bytes() + columns.bytes() + masks.bytes();
  }

  /// The row of the matrix in which the node's blocks begin.
  std::int64_t top(std::int64_t node) const { return first_rows[node + 1] - size; }
  unsigned row_mask(std::int64_t block, int r) const { return masks[block * size + r]; }
  bool has_entry(std::int64_t block, int r, int c) const {
    return (row_mask(block, r) >> c & 1) != 0;
  }

  int size;
  bool symmetric;
  Buffer<std::int32_t> first_rows;  ///< of each node, and then the number of rows
  Buffer<std::int64_t> offsets;     ///< of each node's blocks
  Buffer<std::int32_t> columns;     ///< the first of each block
  Buffer<std::uint8_t> masks;  ///< a product reads these only where it meets an infinity or NaN
};

}  // namespace treadle::detail
