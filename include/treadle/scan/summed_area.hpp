#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>

#include <treadle/core/buffer.hpp>
#include <treadle/core/error.hpp>
#include <treadle/scan/detail/choose.hpp>
#include <treadle/scan/options.hpp>

namespace treadle {

/// The sum of any rectangle of a grid in O(1). T is the type of the sums: an integer need only hold
/// those that are asked for, and a floating-point one is rounded as the sum of the whole grid is.
template <class T>
class SummedAreaTable {
 public:
  /// `rows` x `cols` cells, of which the first is (row, col).
  struct Rectangle {
    std::int64_t row = 0;
    std::int64_t col = 0;
    std::int64_t rows = 0;
    std::int64_t cols = 0;
  };

  /// `values` holds the grid row by row.
  template <detail::Array Values>
  SummedAreaTable(const Values& values, std::int64_t rows, std::int64_t cols,
                  ThreadOptions options = {})
      : rows_(rows), cols_(cols) {
    using namespace detail;
    const auto grid = reading(values);
    check_grid(rows, cols, grid.size());
    sums_ = Buffer<Total>(std::ssize(grid));
    if (grid.empty()) return;

    const Team team = Team(options.threads).sized_for(2 * std::ssize(grid));
    team.for_ranges(rows, ceil_div(kScanBlock, cols), [&](std::int64_t row, std::int64_t end) {
      for (; row < end; ++row) {
        scan<ScanKind::inclusive>(grid.subspan(row * cols, cols),
                                  std::span(&sums_[row * cols], cols), std::optional<Total>(),
                                  Sum{}, {.threads = 1});
      }
    });
    // Down the columns, strips are cut by the team: each column is summed alike in any of them.
    const std::int64_t strip = std::max(kLeastStrip, ceil_div(cols, team.size()));
    team.for_ranges(cols, strip, [&](std::int64_t begin, std::int64_t end) {
      for (Total* row = sums_.data() + cols; row != sums_.end(); row += cols) {
        std::transform(row - cols + begin, row - cols + end, row + begin, row + begin, Sum{});
      }
    });
  }

  std::int64_t rows() const { return rows_; }
  std::int64_t cols() const { return cols_; }

  /// The rectangle must lie within the grid, and may be empty. Throws Error if a NaN or an infinity
  /// above it or to its left hides its sum.
  T sum(const Rectangle& area) const {
    detail::check_index("the rectangle's row", area.row, rows_);
    detail::check_index("the rectangle's column", area.col, cols_);
    detail::check_index("the rectangle's height", area.rows, rows_ - area.row);
    detail::check_index("the rectangle's width", area.cols, cols_ - area.col);
    if constexpr (detail::kRounds<Total>) {
      if (!std::isfinite(std::abs(corner(area.row, area.col + area.cols))) ||
          !std::isfinite(std::abs(corner(area.row + area.rows, area.col)))) {
        throw Error("a NaN or an infinity outside the rectangle hides its sum");
      }
    }
    const auto above = [&](std::int64_t row) {
      return Difference{}(corner(row, area.col + area.cols), corner(row, area.col));
    };
    return static_cast<T>(Difference{}(above(area.row + area.rows), above(area.row)));
  }

 private:
  using Total = detail::Accumulator<T>;
  static constexpr std::int64_t kLeastStrip = 64;

  /// The sum of the first so many rows and columns.
  Total corner(std::int64_t rows, std::int64_t cols) const {
    return rows == 0 || cols == 0 ? Total{} : sums_[(rows - 1) * cols_ + cols - 1];
  }

  std::int64_t rows_;
  std::int64_t cols_;
  Buffer<Total> sums_;
};

}  // namespace treadle
