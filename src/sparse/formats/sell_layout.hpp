// The layout of one sorting window of SELL-C-sigma: sigma consecutive rows, which may be reordered
// because their part of y stays in L1.
#pragma once

#include <cstdint>
#include <vector>

#include "sparse/csr/rows.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {

inline constexpr int kSliceRows = 8;
inline constexpr int kMinRunRows = 8;
inline constexpr int kMaxRunRows = 32;

inline constexpr std::int64_t kMaxWindowRows =
    tuning::kSellWindowWeight / tuning::kSellRowWeight + 2;

/// Rows of one length that are stored alike. Nothing is padded.
struct RowGroup {
  enum class Kind : std::uint8_t {
    /// A local DIA block: consecutive rows, each with the pattern of the one above shifted right by
    /// one. Only the first row's index and columns are kept; ~column marks a constant diagonal.
    diagonal_run,
    /// SELL slices, column-major: the first entry of each row, then the second, and so on.
    near_slices,
    far_slices,
    /// Rows that are long or did not fill a slice, one after another as in CSR.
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

/// An offset into each array of the format, or a length of each.
struct SellCounts {
  std::int64_t groups = 0;
  std::int64_t row_numbers = 0;
  std::int64_t near_columns = 0;
  std::int64_t far_columns = 0;
  std::int64_t values = 0;
  std::int64_t constants = 0;

  friend SellCounts operator+(const SellCounts& a, const SellCounts& b) {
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
  std::int32_t highest = 0;  ///< in a band, x is prefetched from here for the next window
};

struct WindowLayout {
  WindowColumns columns;
  std::vector<RowGroup> groups;
  std::vector<std::uint16_t> row_numbers;  ///< counted from the window's first row
  std::vector<std::int32_t> run_columns;
  SellCounts counts;
};

/// The first row of each window, and then the number of rows. A row heavier than a window is
/// followed by empty windows, so that equal numbers of windows are equal work.
std::vector<std::int64_t> cut_windows(const Pattern& a);

template <Scalar T>
WindowLayout lay_out_window(const Rows<T>& a, std::int64_t first_row, std::int64_t end_row);

/// The totals of some windows spread over the matrix.
struct SellSample {
  SellCounts counts;
  std::int64_t weight = 0;
  std::int64_t entries = 0;
  std::int64_t run_entries = 0;

  friend SellSample operator+(const SellSample& a, const SellSample& b) {
    return {a.counts + b.counts, a.weight + b.weight, a.entries + b.entries,
            a.run_entries + b.run_entries};
  }
};

template <Scalar T>
SellSample sample_windows(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
