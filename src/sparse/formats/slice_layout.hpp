// How the rows of one window are arranged in slices. A window is a run of rows that is small enough
// for its part of y to stay in the first-level cache, so its rows may be taken in any order.
#pragma once

#include <cstdint>
#include <vector>

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

inline constexpr int kSliceRows = 8;
inline constexpr int kMinRunRows = 8;
inline constexpr int kMaxRunRows = 32;

// Windows are cut to equal weight, which is entries plus this much a row.
inline constexpr std::int64_t kWindowWeight = 8192;
inline constexpr std::int64_t kRowWeight = 3;
inline constexpr std::int64_t kMaxWindowRows = kWindowWeight / kRowWeight + 2;

/// Rows of one length that are stored alike. Nothing is padded.
struct RowGroup {
  enum class Kind : std::uint8_t {
    /// Consecutive rows, each the one above moved a column to the right, stored diagonal by
    /// diagonal. Only the first row's number and columns are kept; ~column marks a constant
    /// diagonal.
    diagonal_run,
    /// Slices of any rows, stored side by side: their first entries, then their second, and so on.
    near_slices,
    far_slices,
    /// Rows that are long or did not fill a slice, one after another.
    near_rows,
    far_rows,
  };

  std::int32_t length;
  std::uint16_t rows;
  Kind kind;

  /// Near columns are 16-bit offsets from the window's base; far ones are stored in full.
  bool near() const { return kind == Kind::near_slices || kind == Kind::near_rows; }
  int height() const { return kind == Kind::near_rows || kind == Kind::far_rows ? 1 : kSliceRows; }
};

/// A place in each of the arrays of the format, or a number of elements of each.
struct SliceCounts {
  std::int64_t groups = 0;
  std::int64_t row_numbers = 0;
  std::int64_t near_columns = 0;
  std::int64_t far_columns = 0;
  std::int64_t values = 0;
  std::int64_t constants = 0;

  friend SliceCounts operator+(const SliceCounts& a, const SliceCounts& b) {
    return {a.groups + b.groups,
            a.row_numbers + b.row_numbers,
            a.near_columns + b.near_columns,
            a.far_columns + b.far_columns,
            a.values + b.values,
            a.constants + b.constants};
  }
};

struct WindowColumns {
  std::int32_t base = 0;
  std::int32_t highest = 0;  ///< in a band, the next window will want the x that follows
};

struct WindowLayout {
  WindowColumns columns;
  std::vector<RowGroup> groups;
  std::vector<std::uint16_t> row_numbers;  ///< counted from the window's first row
  std::vector<std::int32_t> run_columns;
  SliceCounts counts;
};

/// The first row of each window, and then the number of rows. Empty windows follow a row that
/// outweighs one, so that equal numbers of windows are equal work.
std::vector<std::int64_t> cut_windows(const Pattern& a);

template <Scalar T>
WindowLayout lay_out_window(const Rows<T>& a, std::int64_t first_row, std::int64_t end_row);

/// The totals of some windows spread over the matrix.
struct SliceSample {
  SliceCounts counts;
  std::int64_t weight = 0;
  std::int64_t entries = 0;
  std::int64_t run_entries = 0;

  friend SliceSample operator+(const SliceSample& a, const SliceSample& b) {
    return {a.counts + b.counts, a.weight + b.weight, a.entries + b.entries,
            a.run_entries + b.run_entries};
  }
};

template <Scalar T>
SliceSample sample_windows(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
