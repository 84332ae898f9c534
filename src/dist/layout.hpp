// Which rank holds each entry of a matrix.
#pragma once

#include <functional>
#include <vector>

#include <treadle/dist/layout.hpp>

#include "comm/partition.hpp"

namespace treadle::detail {

constexpr bool is_cyclic(Layout layout) {
  return layout == Layout::cyclic_rows || layout == Layout::cyclic_columns ||
         layout == Layout::cyclic_grid;
}

constexpr bool holds_columns(Layout layout) {
  return layout == Layout::columns || layout == Layout::cyclic_columns;
}

constexpr bool serves(Exchange exchange, Layout layout) {
  return exchange == Exchange::neighbours || holds_columns(layout);
}

/// Who owns x and y. For a square matrix the two are the same.
struct Placement {
  Partition x;
  Partition y;
};

/// What a placement may ask about a matrix.
struct EntryCounts {
  std::int64_t rows;
  std::int64_t cols;
  /// The entries in each run of so many rows, or columns.
  std::function<std::vector<double>(std::int64_t run)> in_rows;
  std::function<std::vector<double>(std::int64_t run)> in_cols;
  /// The owner of each row in a partition of the graph.
  std::function<std::vector<int>(int ranks)> parts;
};

/// Throws Error for the graph of a matrix that is not square.
Placement placement_for(Layout layout, const EntryCounts& a, int ranks);

/// Ranks in rows and columns, numbered row by row. An entry a(i, j) lies in the row of the owner of
/// y(i), and in the column of the owner of x(j). So x is fetched along columns, and y is summed
/// along rows; with a single column or row, one of the two needs no message.
struct Grid {
  Grid(Layout layout, int ranks);

  int holder(int y_owner, int x_owner) const { return y_owner / cols * cols + x_owner % cols; }

  int rows;
  int cols;
};

}  // namespace treadle::detail
