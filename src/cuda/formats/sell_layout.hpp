// SELL-C-sigma with C = 32 and sigma = 256, for a thread a row. A block takes a sorting window, and
// a warp a slice, which is column-major: the first entry of each row, then the second, and so on.
//
// In a window with few diagonals, each slice is stored as DIA and needs no column indices. Other
// windows have their rows sorted by length, so that little is padded. Runs of 2 or 3 consecutive
// columns, as from the unknowns of a mesh point, share an index.
#pragma once

#include <cstdint>

#include <treadle/cuda/detail/runtime.hpp>

#include "sparse/csr/rows.hpp"

namespace treadle::detail::gpu {

inline constexpr int kWindowRows = kThreads;
inline constexpr int kWindowSlices = kWindowRows / kWarp;

// The columns of padding.
inline constexpr std::uint16_t kNoNearColumn = 0xffff;
inline constexpr std::int32_t kNoColumn = -1;

struct alignas(16) Slice {
  enum class Kind : std::uint8_t {
    diagonals,
    near,  ///< its columns take 16 bits, counted from `base`
    far,
  };

  std::int64_t first_index;  ///< among the diagonals, the near or the far columns
  std::int64_t first_value;
  std::int32_t width;      ///< the values that each lane has
  std::int32_t constants;  ///< constant diagonals, which come first
  std::int32_t base;
  Kind kind;
  std::uint8_t run = 1;  ///< near or far: consecutive columns for each index
};

template <DeviceScalar T>
struct alignas(16) Diagonal {
  std::int32_t offset;  ///< column - row
  std::uint32_t lanes;  ///< a bit for each row that has an entry on it
  T value;              ///< if it is constant
};

template <DeviceScalar T>
struct SellLayout {
  Buffer<Slice> slices;
  Buffer<std::uint8_t> rows;  ///< of each thread, counted from its window's first
  Buffer<Diagonal<T>> diagonals;
  Buffer<std::uint16_t> near_columns;
  Buffer<std::int32_t> far_columns;
  Buffer<T> values;
  std::int64_t entries_by_diagonal = 0;
};

template <DeviceScalar T>
SellLayout<T> lay_out_sell(const Rows<T>& a, const Team& team);

/// The size of a matrix as plain SELL-C-sigma.
struct SellSize {
  std::int64_t slots = 0;  ///< entries and padding
  std::int64_t longest_row = 0;

  friend SellSize operator+(const SellSize& a, const SellSize& b) {
    return {a.slots + b.slots, std::max(a.longest_row, b.longest_row)};
  }
};

SellSize sell_size(const Pattern& a, const Team& team);

}  // namespace treadle::detail::gpu
