#pragma once

#include <cstdint>
#include <span>

#include "sparse/formats/format.hpp"

namespace treadle::detail {

/// Which of the rows of a tile have an entry on one diagonal.
using TileMask = std::uint32_t;
inline constexpr std::int64_t kTileRows = 32;

template <class T>
struct Diagonal {
  std::int64_t offset;  ///< column - row
  /// Row i's value is values[i + shift], and 0 where it has no entry. The array covers every tile
  /// that has an entry. If it is null, every value is `constant`, which is finite.
  T* values;
  std::int64_t shift;
  T constant;
  bool prefetches_x;  ///< no nearby diagonal has already loaded its part of x
};

/// Consecutive rows, from the start of a tile. `masks` has one for each diagonal of each tile.
template <class T>
struct DiaStrip {
  std::int64_t first_row;
  std::int64_t end_row;
  std::span<const Diagonal<T>> diagonals;
  const TileMask* masks;
};

/// Finishes the strip's rows of y, and returns their part of the dot product. A row-major
/// block of several `vectors` comes flattened.
double multiply_strip(const DiaStrip<float>& strip, const Operands<float>& operands,
                      std::int64_t vectors = 1);
double multiply_strip(const DiaStrip<double>& strip, const Operands<double>& operands,
                      std::int64_t vectors = 1);

}  // namespace treadle::detail
