#include "sparse/formats/sell.hpp"

#include <fmt/core.h>

#include "sparse/formats/entries.hpp"
#include "sparse/formats/sell_lanes.hpp"
#include "sparse/formats/sell_layout.hpp"
#include "sparse/formats/simd/sell_kernel.hpp"

namespace treadle::detail {
namespace {

using Kind = RowGroup::Kind;

template <class T>
std::int64_t bytes_of(const SellCounts& n, const Coding<T>& coding) {
  return n.groups * std::int64_t{sizeof(RowGroup)} + 2 * (n.row_numbers + n.near_columns) +
         4 * n.far_columns + n.values * coding.bytes_per_value() +
         n.constants * std::int64_t{sizeof(T)};
}

/// A row outside any diagonal run. Its k-th entry lies `k * stride` after the first.
struct LooseRow {
  std::int64_t row;
  std::int64_t length;
  std::int64_t stride;
  bool near;
  std::int64_t first_column;
  std::int64_t first_value;
};

/// One diagonal of a run: the k-th entry of each of its rows.
struct RunDiagonal {
  std::int64_t first_row;
  std::int64_t rows;
  std::int64_t length;  // of the rows
  std::int64_t k;
  std::int64_t first_column;
  bool constant;
  std::int64_t first_value;  // among the constants, if it is one
};

template <std::floating_point T>
class Sell final : public Format<T> {
 public:
  Sell(const Rows<T>& a, const Coding<T>& coding, const Team& team)
      : rows_(a.rows),
        cols_(a.cols),
        first_rows_(cut_windows(a)),
        starts_(first_rows_.size()),
        columns_(windows()) {
    std::vector<WindowLayout> layouts(windows());
    team.for_each(windows(), [&](std::int64_t w) {
      layouts[w] = lay_out_window(a, first_rows_[w], first_rows_[w + 1]);
      starts_[w + 1] = layouts[w].counts;
    });
    scan_on<ScanKind::inclusive, SellCounts, SellCounts>(team, starts_, starts_, {}, Sum{});
    const SellCounts& total = starts_.back();
    groups_ = Buffer<RowGroup>(total.groups);
    row_numbers_ = Buffer<std::uint16_t>(total.row_numbers);
    near_columns_ = Buffer<std::uint16_t>(total.near_columns);
    far_columns_ = Buffer<std::int32_t>(total.far_columns);
    constants_ = Buffer<T>(total.constants);
    values_ = CodedValues<T>(total.values, coding);
    team.for_each(windows(), [&](std::int64_t w) {
      store_pattern(a, w, layouts[w]);
      store_values(a, w);
    });
  }

  double multiply(const Operands<T>& operands, const Team& team) const override {
    return sum_over_parts(windows(), operands, team, [this, operands](std::int64_t w) {
      return multiply_window(window(w), operands);
    });
  }

  void multiply_block(const VectorBlock<T>& block, const Team& team) const override {
    team.for_each(windows(), [&](std::int64_t w) {
      if (block.is_row_major) {
        block.for_lanes([&](const auto& lanes) { multiply_window(window(w), lanes); });
      } else {
        for (std::int64_t v = 0; v < block.vectors; ++v)
          multiply_window(window(w), block.vector(v));
      }
    });
  }

  bool update_values(const Rows<T>& a, const Team& team) override {
    return values_.recode(a, team) &&
           team.all_of(windows(), [&](std::int64_t w) { return store_values(a, w); });
  }

  Csr<T> to_csr(const Team& team) const override {
    return csr_from_entries<T>(
        rows_, cols_, windows(), team, [&](std::int64_t w, const auto& emit) {
          const auto loose = [&](const LooseRow& r) {
            for (std::int64_t k = 0; k < r.length; ++k) {
              emit(r.row, column_of(w, r, k), values_[r.first_value + k * r.stride]);
            }
          };
          walk(w, loose, [&](const RunDiagonal& d) {
            for (std::int64_t r = 0; r < d.rows; ++r) {
              emit(d.first_row + r, d.first_column + r,
                   d.constant ? constants_[d.first_value] : values_[d.first_value + r]);
            }
          });
        });
  }

  std::int64_t bytes() const override {
    return bytes_of(starts_.back(), values_.coding()) +
           windows() * std::int64_t{sizeof(SellCounts)};
  }

 private:
  std::int64_t windows() const { return std::ssize(first_rows_) - 1; }

  SellWindow<T> window(std::int64_t w) const {
    const SellCounts& at = starts_[w];
    return {first_rows_[w],
            first_rows_[w + 1] - first_rows_[w],
            columns_[w],
            {groups_.data() + at.groups, groups_.data() + starts_[w + 1].groups},
            row_numbers_.data() + at.row_numbers,
            near_columns_.data() + at.near_columns,
            far_columns_.data() + at.far_columns,
            constants_.data() + at.constants,
            values_.from(at.values)};
  }

  std::int64_t column_of(std::int64_t w, const LooseRow& r, std::int64_t k) const {
    const std::int64_t at = r.first_column + k * r.stride;
    return r.near ? columns_[w].base + near_columns_[at] : far_columns_[at];
  }

  /// Tells where each entry of window `w` is stored, those of a row in their order.
  template <class OnRow, class OnDiagonal>
  void walk(std::int64_t w, const OnRow& on_row, const OnDiagonal& on_diagonal) const {
    SellCounts at = starts_[w];
    for (const RowGroup& group : window(w).groups) {
      if (group.kind == Kind::diagonal_run) {
        walk_run(group, first_rows_[w] + row_numbers_[at.row_numbers++], at, on_diagonal);
        continue;
      }
      const std::int64_t height = group.height();
      std::int64_t& column = group.near() ? at.near_columns : at.far_columns;
      for (std::int64_t done = 0; done < group.rows; done += height) {
        for (std::int64_t lane = 0; lane < height; ++lane) {
          on_row(LooseRow{first_rows_[w] + row_numbers_[at.row_numbers++], group.length, height,
                          group.near(), column + lane, at.values + lane});
        }
        column += height * group.length;
        at.values += height * group.length;
      }
    }
  }

  template <class OnDiagonal>
  void walk_run(const RowGroup& run, std::int64_t first_row, SellCounts& at,
                const OnDiagonal& on_diagonal) const {
    for (std::int64_t k = 0; k < run.length; ++k) {
      const std::int32_t column = far_columns_[at.far_columns++];
      const bool constant = column < 0;
      std::int64_t& value = constant ? at.constants : at.values;
      on_diagonal(RunDiagonal{first_row, run.rows, run.length, k, constant ? ~column : column,
                              constant, value});
      value += constant ? 1 : run.rows;
    }
  }

  void store_pattern(const Pattern& a, std::int64_t w, const WindowLayout& layout) {
    const SellCounts& at = starts_[w];
    columns_[w] = layout.columns;
    std::ranges::copy(layout.groups, groups_.data() + at.groups);
    std::ranges::copy(layout.row_numbers, row_numbers_.data() + at.row_numbers);
    std::ranges::copy(layout.run_columns, far_columns_.data() + at.far_columns);
    const auto store_columns = [&](const LooseRow& r) {
      std::int64_t to = r.first_column;
      for (const std::int32_t column : a.columns_of(r.row)) {
        if (r.near) {
          near_columns_[to] = static_cast<std::uint16_t>(column - layout.columns.base);
        } else {
          far_columns_[to] = column;
        }
        to += r.stride;
      }
    };
    walk(w, store_columns, [](const RunDiagonal&) {});
  }

  /// False if `a` has another pattern, or varies along a diagonal that was constant. Empty rows
  /// need no check: `a` has the same number of entries, so another row would differ too.
  bool store_values(const Rows<T>& a, std::int64_t w) {
    bool fits = true;
    walk(
        w, [&](const LooseRow& r) { fits = fits && store_row(a, w, r); },
        [&](const RunDiagonal& d) { fits = fits && store_diagonal(a, d); });
    return fits;
  }

  bool store_row(const Rows<T> a, std::int64_t w, const LooseRow r) {
    if (a.length(r.row) != r.length) return false;
    const std::int64_t from = a.offsets[r.row];
    for (std::int64_t k = 0; k < r.length; ++k) {
      if (a.columns[from + k] != column_of(w, r, k)) return false;
      values_.set(r.first_value + k * r.stride, a.values[from + k]);
    }
    return true;
  }

  bool store_diagonal(const Rows<T>& a, const RunDiagonal d) {
    for (std::int64_t r = 0; d.k == 0 && r < d.rows; ++r) {
      if (a.length(d.first_row + r) != d.length) return false;
    }
    const std::int64_t first = a.offsets[d.first_row] + d.k;
    if (d.constant) constants_[d.first_value] = a.values[first];
    for (std::int64_t r = 0, from = first; r < d.rows; ++r, from += d.length) {
      if (a.columns[from] != d.first_column + r) return false;
      if (!d.constant) {
        values_.set(d.first_value + r, a.values[from]);
      } else if (!same_bits(a.values[from], a.values[first])) {
        return false;
      }
    }
    return true;
  }

  std::int64_t rows_;
  std::int64_t cols_;
  std::vector<std::int64_t> first_rows_;
  std::vector<SellCounts> starts_;
  std::vector<WindowColumns> columns_;
  Buffer<RowGroup> groups_;
  Buffer<std::uint16_t> row_numbers_;
  Buffer<std::uint16_t> near_columns_;
  Buffer<std::int32_t> far_columns_;
  Buffer<T> constants_;
  CodedValues<T> values_;
};

}  // namespace

template <std::floating_point T>
std::vector<Candidate<T>> sell_candidates(const Rows<T>& a, const std::vector<Coding<T>>& codings,
                                          const Team& team) {
  const SellSample sample = sample_windows(a, team);
  const SellCounts& n = sample.counts;
  const std::int64_t loose_entries = sample.entries - sample.run_entries;
  const double work = tuning::kSellEntryCycles * static_cast<double>(loose_entries) +
                      tuning::kSellRunEntryCycles * static_cast<double>(sample.run_entries) +
                      tuning::kSellRunValueCycles * static_cast<double>(n.values - loose_entries) +
                      tuning::kSellRowCycles * static_cast<double>(n.row_numbers) +
                      tuning::kSellGroupCycles * static_cast<double>(n.groups);
  const double scale = static_cast<double>(a.nonzeros() + tuning::kSellRowWeight * a.rows) /
                       static_cast<double>(std::max<std::int64_t>(sample.weight, 1));
  const auto percent = [&](std::int64_t entries) {
    return 100 * entries / std::max<std::int64_t>(sample.entries, 1);
  };
  const std::string finding = fmt::format(
      "about {}% of the entries lie in diagonal runs and {}% more within reach of "
      "16-bit offsets",
      percent(sample.run_entries), percent(n.near_columns));

  std::vector<Candidate<T>> candidates;
  candidates.reserve(codings.size());
  for (const Coding<T>& coding : codings) {
    candidates.push_back({
        .name = "slices" + coding.suffix(),
        .finding = finding + coding.finding(),
        .bytes = scale * static_cast<double>(bytes_of(n, coding)),
        .cycles = scale * (work + coding.cycles_per_value() * static_cast<double>(n.values)),
        .build =
            [a, &coding](const Team& builders) {
              return std::make_unique<Sell<T>>(a, coding, builders);
            },
    });
  }
  return candidates;
}

#define TREADLE_INSTANTIATE(T)                                       \
  template std::vector<Candidate<T>> sell_candidates(const Rows<T>&, \
                                                     const std::vector<Coding<T>>&, const Team&);
TREADLE_FOR_EACH_REAL(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
