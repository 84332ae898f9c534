// A regular matrix, arranged for a thread a row. A block takes a window of rows, and a warp a slice
// of it, whose entries lie side by side: the first of each row, then the second, and so on.
//
// Where the rows of a window repeat each other, a slice is stored by diagonals and needs no column
// numbers. Other windows have their rows sorted by length, so that little is padded. Where a mesh
// point has several unknowns, their columns share a number.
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
  std::int32_t constants;  ///< the diagonals that need none, and come first
  std::int32_t base;
  Kind kind;
  std::uint8_t run = 1;  ///< near or far: a column stands for this many in a row
};

template <DeviceScalar T>
struct alignas(16) Diagonal {
  std::int32_t offset;  ///< column less row
  std::uint32_t lanes;  ///< a bit for each row that has an entry on it
  T value;              ///< if it is constant
};

template <DeviceScalar T>
struct SliceLayout {
  Buffer<Slice> slices;
  Buffer<std::uint8_t> rows;  ///< of each thread, counted from its window's first
  Buffer<Diagonal<T>> diagonals;
  Buffer<std::uint16_t> near_columns;
  Buffer<std::int32_t> far_columns;
  Buffer<T> values;
  std::int64_t entries_by_diagonal = 0;
};

template <DeviceScalar T>
SliceLayout<T> lay_out_slices(const Rows<T>& a, const Team& team);

/// What sorted slices would come to.
struct SliceSurvey {
  std::int64_t places = 0;  ///< entries and padding
  std::int64_t longest_row = 0;

  friend SliceSurvey operator+(const SliceSurvey& a, const SliceSurvey& b) {
    return {a.places + b.places, std::max(a.longest_row, b.longest_row)};
  }
};

SliceSurvey survey_slices(const Pattern& a, const Team& team);

}  // namespace treadle::detail::gpu
