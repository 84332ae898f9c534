#include "sparse/formats/panels.hpp"

#include "core/pool.hpp"
#include "sparse/formats/entries.hpp"
#include "sparse/formats/panel_pattern.hpp"

namespace treadle::detail {
namespace {

constexpr std::int64_t kEntriesPerLine = 8;

// An entry moves 12 bytes in double precision, as in CSR, but causes no cache miss on x.
template <int K, class T, class Values>
void add_tile(std::span<const PanelEntry> entries, Values values, const T* x, T* sums) {
  const PanelEntry* entry = entries.data();
  const PanelEntry* const end = entry + entries.size();
  const auto add = [&](std::int64_t k) {
    (values[k] * Lanes<T, K>::load(x + K * entry[k].column)).add_to(sums + K * entry[k].slot);
  };
  for (; end - entry >= kEntriesPerLine; entry += kEntriesPerLine, values += kEntriesPerLine) {
    prefetch(entry, tuning::kPanelEntriesAhead * sizeof(PanelEntry));
    values.template prefetch<kEntriesPerLine>(tuning::kPanelEntriesAhead);
    if constexpr (K == 1) {
      prefetch<2 * kCacheLine>(x + entry->column, tuning::kPanelXBytesAhead);
    } else if (end - entry >= tuning::kPanelLanesAhead + kEntriesPerLine) {
      // A panel skips most lines of a block's X, and its sums outgrow L2.
      for (const PanelEntry later : std::span(entry + tuning::kPanelLanesAhead, kEntriesPerLine)) {
        prefetch(x + K * later.column, 0);
        prefetch(sums + K * later.slot, 0);
      }
    }
    for (std::int64_t k = 0; k < kEntriesPerLine; ++k) add(k);
  }
  for (std::int64_t k = 0; k < end - entry; ++k) add(k);
}

template <std::floating_point T>
class Panels final : public Format<T> {
 public:
  Panels(const Rows<T>& a, const Coding<T>& coding, const Team& team)
      : numbering_(a, team), entries_(a.nonzeros()), values_(a.nonzeros(), coding) {
    team.for_each(panels(), [&](std::int64_t p) {
      PanelSorter sorter(a, numbering_, numbering_.panels[p]);
      numbering_.panels[p].tile_starts = sorter.tile_starts();
      std::move(sorter).place([&](std::int64_t from, std::int64_t to, PanelEntry entry) {
        entries_[to] = entry;
        values_.set(to, a.values[from]);
      });
    });
  }

  double multiply(const Operands<T>& operands, const Team& team) const override {
    return multiply_lanes(as_lane(operands), team);
  }

  void multiply_block(const VectorBlock<T>& block, const Team& team) const override {
    block.for_lanes([&](const auto& lanes) { multiply_lanes(lanes, team); });
  }

  bool update_values(const Rows<T>& a, const Team& team) override {
    return values_.recode(a, team) && team.all_of(panels(), [&](std::int64_t p) {
      PanelSorter sorter(a, numbering_, numbering_.panels[p]);
      if (sorter.tile_starts() != numbering_.panels[p].tile_starts) return false;
      bool same = true;
      std::move(sorter).place([&](std::int64_t from, std::int64_t to, PanelEntry entry) {
        same &= entries_[to] == entry;
        values_.set(to, a.values[from]);
      });
      return same;
    });
  }

  Csr<T> to_csr(const Team& team) const override {
    const std::int64_t cols = numbering_.new_columns.size();
    std::vector<std::int32_t> old_columns(numbering_.used_columns);
    for (std::int32_t j = 0; j < cols; ++j) {
      if (numbering_.new_columns[j] >= 0) old_columns[numbering_.new_columns[j]] = j;
    }
    return csr_from_entries<T>(
        numbering_.slots.size(), cols, panels(), team, [&](std::int64_t p, const auto& emit) {
          const Panel& panel = numbering_.panels[p];
          std::vector<std::int64_t> rows(panel.slots);
          for (auto row = panel.first_row; row < panel.end_row; ++row)
            rows[numbering_.slots[row]] = row;
          for (std::size_t t = 0; t + 1 < panel.tile_starts.size(); ++t) {
            for (auto k = panel.tile_starts[t]; k < panel.tile_starts[t + 1]; ++k) {
              emit(rows[entries_[k].slot], old_columns[t * kTileColumns + entries_[k].column],
                   values_[k]);
            }
          }
        });
  }

  std::int64_t bytes() const override {
    return entries_.bytes() + values_.bytes() + numbering_.new_columns.bytes() +
           numbering_.slots.bytes() +
           std::max(permuted_x_.bytes(), numbering_.used_columns * std::int64_t{sizeof(T)});
  }

 private:
  std::int64_t panels() const { return std::ssize(numbering_.panels); }

  template <int K>
  double multiply_lanes(const LaneOperands<T, K>& operands, const Team& team) const {
    const std::int64_t tiles = ceil_div(numbering_.new_columns.size(), kTileColumns);
    auto x = permuted_x_.borrow(K * (numbering_.used_columns + tiles * kEntriesPerLine));
    permute(operands, x.data(), team);
    return team.sum(panels(), [&](std::int64_t p) {
      return multiply_panel(numbering_.panels[p], x.data(), operands);
    });
  }

  template <int K>
  void permute(const LaneOperands<T, K> operands, T* permuted, const Team& team) const {
    const std::int64_t used = numbering_.used_columns;
    const std::int32_t* const numbers = numbering_.new_columns.data();
    team.for_ranges(
        numbering_.new_columns.size(), kTileColumns, [=](std::int64_t j, std::int64_t end) {
          // Empty columns are written to a dummy slot, since a branch on them would be
          // unpredictable.
          const auto dump = static_cast<std::uint32_t>(used + j / kTileColumns * kEntriesPerLine);
          for (const LaneOperands<T, K> from = operands; j < end; ++j) {
            prefetch(from.x_row(j), tuning::kPanelXBytesAhead);
            const std::int64_t to = std::min(static_cast<std::uint32_t>(numbers[j]), dump);
            from.x_at(j).store(permuted + K * to);
          }
        });
  }

  template <int K>
  double multiply_panel(const Panel& panel, const T* x, const LaneOperands<T, K> operands) const {
    auto work = sums_.borrow(K * panel.slots);
    T* const sums = work.data();
    std::fill_n(sums, K * panel.slots, 0);
    for (std::size_t t = 0; t + 1 < panel.tile_starts.size(); ++t) {
      const std::span tile(entries_.data() + panel.tile_starts[t],
                           entries_.data() + panel.tile_starts[t + 1]);
      std::visit([&](auto values) { add_tile<K>(tile, values, x + K * t * kTileColumns, sums); },
                 values_.from(panel.tile_starts[t]));
    }
    const std::uint16_t* const slots = numbering_.slots.data();
    double dot = 0;
    for (std::int64_t row = panel.first_row, end = panel.end_row; row < end; ++row) {
      dot += operands.finish(row, Lanes<T, K>::load(sums + K * slots[row]));
    }
    return dot;
  }

  PanelNumbering numbering_;
  Buffer<PanelEntry> entries_;
  CodedValues<T> values_;
  Pool<T> permuted_x_;
  Pool<T> sums_;
};

}  // namespace

template <std::floating_point T>
std::vector<Candidate<T>> panel_candidates(const Rows<T>& a,
                                           const std::vector<Coding<T>>& codings) {
  const auto entries = static_cast<double>(a.nonzeros());
  const auto rows = static_cast<double>(a.rows);
  const auto cols = static_cast<double>(a.cols);
  std::vector<Candidate<T>> candidates;
  candidates.reserve(codings.size());
  for (const Coding<T>& coding : codings) {
    candidates.push_back({
        .name = "panels" + coding.suffix(),
        .finding =
            "the rows read x all over, so entries are sorted by column instead" + coding.finding(),
        .bytes = entries * (4 + coding.bytes_per_value()) + 2 * rows + (4 + sizeof(T)) * cols,
        .cycles = entries * (tuning::kPanelEntryCycles + coding.cycles_per_value()) +
                  tuning::kPanelElementCycles * (rows + cols),
        .reads_x_in_order = true,
        .build =
            [a, &coding](const Team& team) { return std::make_unique<Panels<T>>(a, coding, team); },
    });
  }
  return candidates;
}

#define TREADLE_INSTANTIATE(T)                                        \
  template std::vector<Candidate<T>> panel_candidates(const Rows<T>&, \
                                                      const std::vector<Coding<T>>&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
