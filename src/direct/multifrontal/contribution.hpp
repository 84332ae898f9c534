// The Schur complement that a front hands to its parent.
#pragma once

#include <span>

#include <treadle/core/buffer.hpp>

#include "direct/dense/tiles.hpp"

namespace treadle::detail {

/// A lower triangle, stored as bands of kTileColumns that each start on the diagonal.
template <Scalar F>
struct Triangle {
  static constexpr std::int64_t kBand = tuning::kTileColumns;

  F* data;
  int size;

  std::int64_t entries() const { return offset_of(size) + size / kBand * kBand; }

  /// Indexed by row, from the diagonal on.
  F* column(int j) const { return data + offset_of(j); }
  Block<F> block(const Tile& tile) const {
    return {column(tile.left) + tile.top, tile.bottom - tile.top, tile.right - tile.left,
            whole_lines<F>(size) - tile.left};
  }

 private:
  std::int64_t offset_of(std::int64_t j) const {
    const std::int64_t top = j / kBand * kBand;
    return j * whole_lines<F>(size) - top * (top - kBand) / 2 - (j - top) * top - top;
  }
};

template <Scalar F>
struct Contribution {
  /// Like a front, it has a half for each side.
  Triangle<F> half(int side) const {
    return {data + side * Triangle<F>{nullptr, size}.entries(), size};
  }

  /// The rows and columns that found no pivot, from their own square on.
  Block<F> delayed_half(int side) {
    const int rows = delayed + size;
    return {delayed_values.data() + std::int64_t{side} * rows * delayed, rows, delayed, rows};
  }

  F* data = nullptr;  ///< on a worker's stack, or in `own`
  int size = 0;
  int delayed = 0;
  Buffer<F> own;
  Buffer<F> delayed_values;
};

/// to[places[i]] += from[i], for i from `begin` up to `end`. The places rise.
template <Scalar F>
void extend_add(F* __restrict to, const F* __restrict from, const int* places, int begin, int end) {
  constexpr int kChunk = 32 / sizeof(F) < 4 ? 4 : 32 / sizeof(F);
  int i = end;
  // From the end, so that the runs are the same in each column, and their branches are learnt.
  for (; i - kChunk >= begin; i -= kChunk) {
    const int* const run = places + i - kChunk;
    if (run[kChunk - 1] - run[0] == kChunk - 1) {
      for (int k = 0; k < kChunk; ++k) (to + run[0])[k] += (from + i - kChunk)[k];
    } else {
      for (int k = 0; k < kChunk; ++k) to[run[k]] += (from + i - kChunk)[k];
    }
  }
  while (i-- > begin) to[places[i]] += from[i];
}

}  // namespace treadle::detail
