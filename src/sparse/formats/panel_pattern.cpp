#include "sparse/formats/panel_pattern.hpp"

#include <array>
#include <bit>

namespace treadle::detail {
namespace {

/// Numbers the items that have entries, those with the most first, and calls `give(item, number)`.
/// Counts are compared only to a power of two, so that neighbours mostly stay together. Returns
/// how many were numbered.
template <class Count, class Give>
std::int64_t number_by_count(std::int64_t first, std::int64_t end, const Count& count,
                             const Give& give) {
  const auto rank = [&](std::int64_t i) { return std::countl_zero<std::uint64_t>(count(i)); };
  constexpr int kEmpty = 64;
  std::array<std::int64_t, kEmpty + 1> next{};
  for (std::int64_t i = first; i < end; ++i) ++next[rank(i)];
  const std::int64_t numbered = counts_to_offsets(next, Team(1));
  for (std::int64_t i = first; i < end; ++i) give(i, rank(i) == kEmpty ? -1 : next[rank(i)]++);
  return numbered;
}

/// The entries of each column, saturated at 16 bits.
Buffer<std::uint16_t> column_counts(const Pattern& a, const Team& team) {
  const auto parts = std::clamp<std::int64_t>(a.nonzeros() / (a.cols + 1), 1, team.size());
  Buffer<std::uint16_t> counts(parts * a.cols);
  team.for_each(parts, [&](std::int64_t part) {
    std::uint16_t* const own = counts.data() + part * a.cols;
    std::fill_n(own, a.cols, 0);
    for (auto k = a.nonzeros() * part / parts, end = a.nonzeros() * (part + 1) / parts; k < end;
         ++k) {
      own[a.columns[k]] += own[a.columns[k]] < UINT16_MAX ? 1 : 0;
    }
  });
  team.for_ranges(a.cols, kTileColumns, [&](std::int64_t first, std::int64_t end) {
    for (std::int64_t part = 1; part < parts; ++part) {
      for (std::int64_t j = first; j < end; ++j) {
        counts[j] =
            static_cast<std::uint16_t>(std::min(UINT16_MAX, counts[j] + counts[part * a.cols + j]));
      }
    }
  });
  return counts;
}

/// Panels of about equal work, cut again wherever the slots run out.
std::vector<Panel> cut_panels(const Pattern& a) {
  std::int64_t used_rows = 0;
  for (std::int64_t row = 0; row < a.rows; ++row) used_rows += a.length(row) > 0 ? 1 : 0;
  const std::int64_t count = std::max(
      std::clamp<std::int64_t>(a.nonzeros() / tuning::kMinEntriesPerPanel, 2, tuning::kMinPanels),
      ceil_div(used_rows, kPanelSlots * 7 / 8));
  const auto bounds = split_rows(a, 1, count);
  std::vector<Panel> panels;
  for (std::int64_t p = 0; p < count; ++p) {
    for (std::int64_t row = bounds[p]; row < bounds[p + 1];) {
      const std::int64_t first = row;
      for (std::int64_t slots = 1; row < bounds[p + 1] && slots < kPanelSlots; ++row) {
        slots += a.length(row) > 0 ? 1 : 0;
      }
      panels.push_back({first, row});
    }
  }
  return panels;
}

}  // namespace

PanelNumbering::PanelNumbering(const Pattern& a, const Team& team)
    : new_columns(a.cols), slots(a.rows), panels(cut_panels(a)) {
  const auto counts = column_counts(a, team);
  used_columns = number_by_count(
      0, a.cols, [&](std::int64_t j) { return counts[j]; },
      [&](std::int64_t j, std::int64_t number) {
        new_columns[j] = static_cast<std::int32_t>(number);
      });
  team.for_each(std::ssize(panels), [&](std::int64_t p) {
    panels[p].slots = 1 + number_by_count(
                              panels[p].first_row, panels[p].end_row,
                              [&](std::int64_t row) { return a.length(row); },
                              [&](std::int64_t row, std::int64_t number) {
                                slots[row] = static_cast<std::uint16_t>(number + 1);
                              });
  });
}

PanelSorter::PanelSorter(const Pattern& a, const PanelNumbering& numbering, const Panel& panel)
    : a_(a),
      numbering_(numbering),
      panel_(panel),
      shift_(std::clamp<int>(
          std::bit_width<std::uint64_t>(numbering.used_columns) - tuning::kPanelBucketBits, 0,
          std::countr_zero<std::uint64_t>(kTileColumns))),
      columns_(a.offsets[panel.end_row] - a.offsets[panel.first_row]),
      next_(bucket_of(numbering.used_columns) + 2) {
  const std::int64_t first = a.offsets[panel.first_row];
  for (std::int64_t k = 0; k < columns_.size(); ++k) {
    columns_[k] = numbering.new_columns[a.columns[first + k]];
  }
  for (const std::int32_t column : columns_) {
    if (column < 0) return;
    ++next_[bucket_of(column)];
  }
  scan_on<ScanKind::exclusive, std::int64_t, std::int64_t>(Team(1), next_, next_, first, Sum{});
  for (std::int64_t column = 0; column < numbering.used_columns; column += kTileColumns) {
    tile_starts_.push_back(next_[bucket_of(column)]);
  }
  tile_starts_.push_back(next_.back());
}

}  // namespace treadle::detail
