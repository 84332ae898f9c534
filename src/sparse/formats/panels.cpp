#include "sparse/formats/panels.hpp"

#include "core/pool.hpp"
#include "sparse/formats/entries.hpp"
#include "sparse/formats/panel_pattern.hpp"

namespace treadle::detail {
namespace {

constexpr std::int64_t kEntriesPerLine = 8;

// An entry moves 12 bytes in double precision, as in CSR, but causes no cache miss on x.
template <class T, class Values>
void add_tile(std::span<const PanelEntry> entries, Values values, const T* x, T* sums) {
  const PanelEntry* entry = entries.data();
  const PanelEntry* const end = entry + entries.size();
  const auto add = [&](std::int64_t k) { sums[entry[k].slot] += values[k] * x[entry[k].column]; };
  for (; end - entry >= kEntriesPerLine; entry += kEntriesPerLine, values += kEntriesPerLine) {
    prefetch<2 * kCacheLine>(x + entry->column, tuning::kPanelXBytesAhead);
    prefetch(entry, tuning::kPanelEntriesAhead * sizeof(PanelEntry));
    values.template prefetch<kEntriesPerLine>(tuning::kPanelEntriesAhead);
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

  double multiply(const Operands<T>& operands, std::int64_t vectors,
                  const Team& team) const override {
    auto x = permuted_x_.borrow(numbering_.used_columns +
                                ceil_div(operands.cols, kTileColumns) * kEntriesPerLine);
    double dot = 0;
    for (std::int64_t v = 0; v < vectors; ++v) {
      const Operands<T> one = operands.vector(v);
      permute(one.x, x.data(), team);
      dot += team.sum(panels(), [&](std::int64_t p) {
        return multiply_panel(numbering_.panels[p], x.data(), one);
      });
    }
    return dot;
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
           numbering_.slots.bytes() + numbering_.used_columns * std::int64_t{sizeof(T)};
  }

 private:
  std::int64_t panels() const { return std::ssize(numbering_.panels); }

  void permute(const T* x, T* permuted, const Team& team) const {
    const std::int64_t used = numbering_.used_columns;
    const std::int32_t* const numbers = numbering_.new_columns.data();
    team.for_ranges(
        numbering_.new_columns.size(), kTileColumns, [=](std::int64_t j, std::int64_t end) {
          // Empty columns are written to a dummy slot, since a branch on them would be
          // unpredictable.
          const auto dump = static_cast<std::uint32_t>(used + j / kTileColumns * kEntriesPerLine);
          for (; j < end; ++j) {
            prefetch(x + j, tuning::kPanelXBytesAhead);
            permuted[std::min(static_cast<std::uint32_t>(numbers[j]), dump)] = x[j];
          }
        });
  }

  double multiply_panel(const Panel& panel, const T* x, const Operands<T> operands) const {
    auto loan = sums_.borrow(panel.slots);
    T* const sums = loan.data();
    std::fill_n(sums, panel.slots, 0);
    for (std::size_t t = 0; t + 1 < panel.tile_starts.size(); ++t) {
      const std::span tile(entries_.data() + panel.tile_starts[t],
                           entries_.data() + panel.tile_starts[t + 1]);
      std::visit([&](auto values) { add_tile(tile, values, x + t * kTileColumns, sums); },
                 values_.from(panel.tile_starts[t]));
    }
    double dot = 0;
    for (std::int64_t row = panel.first_row; row < panel.end_row; ++row) {
      dot += operands.finish(row, sums[numbering_.slots[row]]);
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
