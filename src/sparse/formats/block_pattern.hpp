// A matrix seen as square blocks. A node is the rows, or the columns, that a block spans.
#pragma once

#include <array>
#include <cstdint>

#include <treadle/core/buffer.hpp>

#include "sparse/rows.hpp"

namespace treadle::detail {

inline constexpr int kMaxBlockSize = 6;

struct BlockShape {
  int size;
  /// Only blocks up to the diagonal are kept, and each node's row ends with its diagonal block.
  bool symmetric;

  int area() const { return size * size; }
};

/// Bit c of byte r is set if the block has an entry at (r, c). The other places are padding.
using BlockMask = std::uint64_t;

/// Calls `visit(first column, mask)` for the blocks in the rows of `node`, from left to right.
template <class Visit>
void for_blocks_of(const Pattern& a, BlockShape shape, std::int64_t node, const Visit& visit) {
  const std::int64_t first_row = node * shape.size;
  const std::int64_t* const ends = a.offsets + first_row + 1;
  std::array<std::int64_t, kMaxBlockSize> next{};
  std::copy_n(a.offsets + first_row, shape.size, next.begin());
  const auto last = static_cast<std::int32_t>(shape.symmetric ? first_row : a.cols);
  for (std::int32_t start = -1; start != last;) {
    start = last;
    for (int r = 0; r < shape.size; ++r) {
      if (next[r] < ends[r]) start = std::min(start, a.columns[next[r]]);
    }
    if (start == a.cols) return;
    start -= start % shape.size;
    BlockMask mask = 0;
    for (int r = 0; r < shape.size; ++r) {
      std::int64_t k = next[r];
      for (; k < ends[r] && a.columns[k] - start < shape.size; ++k) {
        mask |= BlockMask{1} << (8 * r + (a.columns[k] - start));
      }
      next[r] = k;
    }
    visit(start, mask);
  }
}

struct BlockPattern {
  BlockPattern(const Pattern& a, BlockShape block_shape, const Team& team);

  std::int64_t nodes() const { return offsets.size() - 1; }
  std::int64_t bytes() const { return offsets.bytes() + columns.bytes() + masks.bytes(); }

  unsigned row_mask(std::int64_t block, int r) const { return masks[block * shape.size + r]; }
  bool has_entry(std::int64_t block, int r, int c) const {
    return (row_mask(block, r) >> c & 1) != 0;
  }

  BlockShape shape;
  Buffer<std::int64_t> offsets;  ///< of each node's blocks
  Buffer<std::int32_t> columns;  ///< the first of each block
  Buffer<std::uint8_t> masks;    ///< a product reads these only where it meets an infinity or NaN
};

}  // namespace treadle::detail
