// A skewed matrix, cut into equal work (Merrill and Garland). A product is a path whose every step
// either takes an entry or ends a row. A block gets a tile of that path, and a thread a few steps.
#pragma once

#include <cstdint>

#include <treadle/cuda/detail/runtime.hpp>

#include "sparse/csr/rows.hpp"

namespace treadle::detail::gpu {

// Odd, so that the threads of a warp walk different banks of shared memory.
inline constexpr int kThreadSteps = 7;
inline constexpr int kTileSteps = kThreadSteps * kThreads;

/// How many rows have ended after `steps`, where row r ends before entry `ends[r]`.
template <class Index, class End>
constexpr Index rows_ended(Index steps, const End* ends, Index rows) {
  Index low = 0;
  Index high = steps < rows ? steps : rows;
  while (low < high) {
    const Index middle = low + (high - low) / 2;
    if (ends[middle] + middle < steps) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

struct alignas(16) Tile {
  std::int64_t first_entry;
  std::int32_t first_row;
  /// The tiles from this one on leave parts of that row, up to the one before.
  std::int32_t first_carry;
};

struct MergePath {
  Buffer<Tile> tiles;  ///< and the end of the last
  /// Counted from the first entry of the tile that the row ends in.
  Buffer<std::uint16_t> row_ends;
};

MergePath cut_merge_path(const Pattern& a);

}  // namespace treadle::detail::gpu
