// Merge-based CSR SpMV (Merrill and Garland), for skewed row lengths. Each step of the merge path
// either takes an entry or ends a row. A block gets a tile of the path, and a thread a few steps.
#pragma once

#include <cstdint>

#include <treadle/cuda/detail/runtime.hpp>

#include "cuda/tuning.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail::gpu {

inline constexpr int kTileSteps = tuning::kGpuMergeSteps * kThreads;

/// The row coordinate of the merge path after `steps`, where row r ends before entry `ends[r]`.
template <class Index, class End>
constexpr Index merge_path_search(Index steps, const End* ends, Index rows) {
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
  /// Tiles from `first_carry` up to the one before this hold partial sums of `first_row`.
  std::int32_t first_carry;
};

struct MergePath {
  Buffer<Tile> tiles;  ///< and the end of the last
  /// Counted from the first entry of the tile that the row ends in.
  Buffer<std::uint16_t> row_ends;
};

MergePath cut_merge_path(const Pattern& a);

}  // namespace treadle::detail::gpu
