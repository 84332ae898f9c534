// Cuts dense work into tiles for a team, by its size alone.
#pragma once

#include <algorithm>
#include <vector>

#include <treadle/core/team.hpp>

#include "core/function_ref.hpp"
#include "direct/dense/gemm.hpp"

namespace treadle::detail {

/// The rows from `top` up to `bottom` of the columns from `left` up to `right`.
struct Tile {
  int top;
  int bottom;
  int left;
  int right;

  template <class T>
  Block<T> of(const Block<T>& a) const {
    return a.rows_in(top, bottom).cols_in(left, right);
  }
};

struct TiledWork {
  int rows;
  int cols;
  Uplo uplo;  ///< with `lower`, the first tile of each column starts on the diagonal
  double cycles_per_entry;
};

/// Tiles start at multiples of kTileColumns.
void for_tiles(const TiledWork& shape, const Team& team, FunctionRef<void(const Tile&)> work);

/// Calls `work(begin, end)` for ranges of `grain` that cover [0, size).
void for_bands(int size, int grain, double cycles, const Team& team,
               FunctionRef<void(int, int)> work);

}  // namespace treadle::detail
