// Where each entry of a matrix goes when it is stored in panels.
#pragma once

#include <cstdint>
#include <vector>

#include <treadle/core/buffer.hpp>

#include "sparse/csr/rows.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {

/// A tile is the part of a panel in this many consecutive renumbered columns.
inline constexpr std::int64_t kTileColumns = 1 << 16;
/// A panel keeps a sum, in a slot, for each row that has entries. Empty rows share slot 0.
inline constexpr std::int64_t kPanelSlots = 1 << 16;

struct PanelEntry {
  std::uint16_t slot;
  std::uint16_t column;  ///< within its tile

  bool operator==(const PanelEntry&) const = default;
};

struct Panel {
  std::int64_t first_row;
  std::int64_t end_row;
  std::int64_t slots = 0;
  std::vector<std::int64_t> tile_starts;  ///< among the entries, and then the end of the last
};

/// Permutes rows and columns by falling degree, so that most entries touch few cache lines.
struct PanelNumbering {
  PanelNumbering(const Pattern& a, const Team& team);

  std::int64_t used_columns = 0;
  Buffer<std::int32_t> new_columns;  ///< -1 for an empty one
  Buffer<std::uint16_t> slots;
  std::vector<Panel> panels;  ///< without their tiles
};

/// A bucket sort of one panel's entries by permuted column: exact for the densest columns, and to
/// within a few cache lines of x for the rest.
class PanelSorter {
 public:
  PanelSorter(const Pattern& a, const PanelNumbering& numbering, const Panel& panel);

  /// As Panel::tile_starts; empty if an entry lies in a column that has no number.
  const std::vector<std::int64_t>& tile_starts() const { return tile_starts_; }

  /// Calls `visit(from, to, entry)` with each entry's position in `a` and in the panels.
  template <class Visit>
  void place(const Visit& visit) && {
    const std::int64_t first = a_.offsets[panel_.first_row];
    for (std::int64_t row = panel_.first_row; row < panel_.end_row; ++row) {
      const std::uint16_t slot = numbering_.slots[row];
      for (std::int64_t k = a_.offsets[row], end = a_.offsets[row + 1]; k < end; ++k) {
        const std::int32_t column = columns_[k - first];
        visit(k, next_[bucket_of(column)]++, PanelEntry{slot, static_cast<std::uint16_t>(column)});
      }
    }
  }

 private:
  std::int64_t bucket_of(std::int64_t column) const {
    return std::min(column, tuning::kPanelExactColumns) + (column >> shift_);
  }

  Pattern a_;
  const PanelNumbering& numbering_;
  const Panel& panel_;
  int shift_;
  Buffer<std::int32_t> columns_;
  std::vector<std::int64_t> next_;
  std::vector<std::int64_t> tile_starts_;
};

}  // namespace treadle::detail
