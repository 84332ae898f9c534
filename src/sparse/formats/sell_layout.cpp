#include "sparse/formats/sell_layout.hpp"

#include <algorithm>
#include <array>

#include <treadle/scan/scan.hpp>

#include "core/scalar.hpp"
#include "sparse/formats/candidate.hpp"
#include "sparse/formats/stencil.hpp"

namespace treadle::detail {
namespace {

using Kind = RowGroup::Kind;

constexpr std::int64_t kNearColumns = 1 << 16;

/// The base of the 16-bit offsets: the window's lowest column if they then reach all its columns,
/// and else such that they are centred on its middle entry.
WindowColumns find_columns(const Pattern& a, std::int64_t first_row, std::int64_t end_row) {
  if (a.offsets[first_row] == a.offsets[end_row]) return {};
  std::int32_t lowest = INT32_MAX;
  std::int32_t highest = 0;
  for (std::int64_t row = first_row; row < end_row; ++row) {
    if (a.length(row) == 0) continue;
    lowest = std::min(lowest, a.columns_of(row).front());
    highest = std::max(highest, a.columns_of(row).back());
  }
  if (highest - lowest < kNearColumns) return {lowest, highest};
  const std::int32_t middle =
      a.columns[std::midpoint(a.offsets[first_row], a.offsets[end_row] - 1)];
  return {std::max<std::int32_t>(lowest, middle - kNearColumns / 2), highest};
}

/// The height of the diagonal run that starts at `row`.
std::int64_t run_height(const Pattern& a, std::int64_t row, std::int64_t end_row) {
  const std::int64_t length = a.length(row);
  if (row + kMinRunRows > end_row ||
      a.offsets[row + kMinRunRows] - a.offsets[row] != kMinRunRows * length) {
    return 1;
  }
  return end_of_stencil(a, row, end_row) - row;
}

template <Scalar T>
void add_run(const Rows<T>& a, std::int64_t row, std::int64_t height, WindowLayout& layout) {
  const std::int64_t length = a.length(row);
  layout.groups.push_back(
      {static_cast<std::int32_t>(length), static_cast<std::uint16_t>(height), Kind::diagonal_run});
  layout.counts.far_columns += length;
  for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
    std::int64_t same = 1;
    while (same < height && same_bits(a.values[k], a.values[k + same * length])) ++same;
    if (same == height) {
      layout.run_columns.push_back(~a.columns[k]);
      ++layout.counts.constants;
    } else {
      layout.run_columns.push_back(a.columns[k]);
      layout.counts.values += height;
    }
  }
}

void add_group(std::int64_t length, std::int64_t rows, Kind kind, WindowLayout& layout) {
  if (rows == 0) return;
  const RowGroup group{static_cast<std::int32_t>(length), static_cast<std::uint16_t>(rows), kind};
  layout.groups.push_back(group);
  (group.near() ? layout.counts.near_columns : layout.counts.far_columns) += length * rows;
  layout.counts.values += length * rows;
}

/// A counting sort of the rows by (near or far, length). Rows with equal keys form groups.
void add_loose_rows(const Pattern& a, std::int64_t first_row, std::span<const std::uint16_t> rows,
                    WindowLayout& layout) {
  constexpr std::int64_t kLengths = tuning::kSellLongRow + 1;
  std::array<std::uint8_t, kMaxWindowRows> keys;  // NOLINT(*-member-init): written before read
  std::array<std::int32_t, 2 * kLengths + 1> starts{};
  for (const std::uint16_t row : rows) {
    const auto columns = a.columns_of(first_row + row);
    const bool far = !columns.empty() && (columns.front() < layout.columns.base ||
                                          columns.back() - layout.columns.base >= kNearColumns);
    keys[row] = static_cast<std::uint8_t>(std::min(std::ssize(columns), tuning::kSellLongRow) +
                                          (far ? kLengths : 0));
    ++starts[keys[row]];
  }
  exclusive_scan(starts, starts, 0);
  layout.row_numbers.resize(layout.row_numbers.size() + rows.size());
  const auto sorted = std::span(layout.row_numbers).last(rows.size());
  auto next = starts;
  for (const std::uint16_t row : rows) sorted[next[keys[row]]++] = row;

  for (std::int64_t key = 0; key < 2 * kLengths; ++key) {
    const auto alike = sorted.subspan(starts[key], starts[key + 1] - starts[key]);
    const std::int64_t length = key % kLengths;
    const Kind singly = key < kLengths ? Kind::near_rows : Kind::far_rows;
    if (length == tuning::kSellLongRow) {
      for (const std::uint16_t row : alike) add_group(a.length(first_row + row), 1, singly, layout);
    } else {
      const std::int64_t left_over = std::ssize(alike) % kSliceRows;
      add_group(length, std::ssize(alike) - left_over,
                key < kLengths ? Kind::near_slices : Kind::far_slices, layout);
      add_group(length, left_over, singly, layout);
    }
  }
}

}  // namespace

std::vector<std::int64_t> cut_windows(const Pattern& a) {
  const std::int64_t weight = a.nonzeros() + tuning::kSellRowWeight * a.rows;
  return split_rows(a, tuning::kSellRowWeight, 2 * ceil_div(weight, 2 * tuning::kSellWindowWeight));
}

template <Scalar T>
WindowLayout lay_out_window(const Rows<T>& a, std::int64_t first_row, std::int64_t end_row) {
  WindowLayout layout{.columns = find_columns(a, first_row, end_row)};
  std::vector<std::uint16_t> loose;
  loose.reserve(end_row - first_row);
  for (std::int64_t row = first_row; row < end_row;) {
    const std::int64_t end = row + run_height(a, row, end_row);
    if (end - row < kMinRunRows) {
      while (row < end) loose.push_back(static_cast<std::uint16_t>(row++ - first_row));
    }
    while (row < end) {
      const std::int64_t height = (end - row) / ceil_div(end - row, kMaxRunRows);
      layout.row_numbers.push_back(static_cast<std::uint16_t>(row - first_row));
      add_run(a, row, height, layout);
      row += height;
    }
  }
  add_loose_rows(a, first_row, loose, layout);
  layout.counts.groups = std::ssize(layout.groups);
  layout.counts.row_numbers = std::ssize(layout.row_numbers);
  return layout;
}

template <Scalar T>
SellSample sample_windows(const Rows<T>& a, const Team& team) {
  const auto first_rows = cut_windows(a);
  const std::int64_t windows = std::ssize(first_rows) - 1;
  const std::int64_t samples = std::min(tuning::kSellSamples, ceil_div(windows, 3));
  return team.sum(samples, [&](std::int64_t s) {
    const std::int64_t w = sample_at(s, samples, windows);
    const std::int64_t entries = a.offsets[first_rows[w + 1]] - a.offsets[first_rows[w]];
    const WindowLayout layout = lay_out_window(a, first_rows[w], first_rows[w + 1]);
    const SellCounts& n = layout.counts;
    const std::int64_t loose = n.near_columns + n.far_columns - std::ssize(layout.run_columns);
    return SellSample{n, entries + tuning::kSellRowWeight * (first_rows[w + 1] - first_rows[w]),
                      entries, entries - loose};
  });
}

#define TREADLE_INSTANTIATE(T)                                                      \
  template WindowLayout lay_out_window(const Rows<T>&, std::int64_t, std::int64_t); \
  template SellSample sample_windows(const Rows<T>&, const Team&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
