#include "model/block_cycles.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "sparse/csr/build_rows.hpp"
#include "sparse/plan.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
double planned_cycles(const Rows<T>& a, const Contention& contention) {
  const Plan<T> plan = make_plan(a, tuning::kProductsOfASolve, Team(1));
  return contention.cycles(plan.name, plan.cached_cycles, plan.streamed_cycles);
}

/// The entries of one rank, at their places in the whole matrix.
template <Scalar T>
class RankShare {
 public:
  RankShare(const Rows<T>& a, const Placement& placement, const Grid& grid, int rank,
            std::int64_t count, const Contention& contention)
      : x_(placement.x), y_(placement.y), contention_(contention), rank_(rank) {
    std::vector<std::int32_t> places(a.cols, kLeftOut);
    for (std::int64_t j = 0; j < a.cols; ++j) {
      const std::int64_t place = placement.x.to_global(j);
      if (grid.holder(rank, x_.owner(place)) == rank) places[j] = static_cast<std::int32_t>(place);
    }
    Triplets<T> held{a.rows, a.cols, Buffer<std::int32_t>(count), Buffer<std::int32_t>(count),
                     Buffer<T>(count)};
    for (std::int64_t i = 0, next = 0; i < a.rows; ++i) {
      const std::int64_t place = placement.y.to_global(i);
      if (grid.holder(y_.owner(place), rank) != rank) continue;
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        if (places[a.columns[k]] == kLeftOut) continue;
        held.row_indices[next] = static_cast<std::int32_t>(place);
        held.column_indices[next] = places[a.columns[k]];
        held.values[next++] = a.values[k];
      }
    }
    entries_ = assemble(std::move(held), Team(1));
  }

  double in_rows_of(int owner) const { return in_own_columns(y_.begin(owner), y_.size(owner)); }
  double in_all_rows() const { return in_own_columns(0, y_.total()); }

  /// It has no empty row or column.
  double in_border() const {
    const auto is_outside = [&](std::int64_t i, std::int64_t j) {
      return i < y_.begin(rank_) || i >= y_.end(rank_) || !owns_column(j);
    };
    std::vector<std::int64_t> rows;
    std::vector<std::int64_t> numbers(x_.total() + 1);
    for (std::int64_t i = 0; i < y_.total(); ++i) {
      for (const std::int32_t j : rows_of(entries_).columns_of(i)) {
        if (!is_outside(i, j)) continue;
        if (rows.empty() || rows.back() != i) rows.push_back(i);
        numbers[j + 1] = 1;
      }
    }
    std::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin());
    return in_block(rows, numbers.back(), [&](std::int64_t i, std::int64_t j) {
      return is_outside(i, j) ? numbers[j] : kLeftOut;
    });
  }

 private:
  static constexpr std::int32_t kLeftOut = -1;

  bool owns_column(std::int64_t j) const { return x_.begin(rank_) <= j && j < x_.end(rank_); }

  double in_own_columns(std::int64_t first_row, std::int64_t count) const {
    std::vector<std::int64_t> rows(count);
    std::iota(rows.begin(), rows.end(), first_row);
    return in_block(rows, x_.size(rank_), [&](std::int64_t, std::int64_t j) {
      return owns_column(j) ? j - x_.begin(rank_) : kLeftOut;
    });
  }

  /// `column_for(i, j)` is that of an entry in the block, or kLeftOut.
  template <class ColumnFor>
  double in_block(std::span<const std::int64_t> rows, std::int64_t cols,
                  const ColumnFor& column_for) const {
    const Rows<T> a = rows_of(entries_);
    const auto write = [&](std::int64_t row, RowWriter<T>& out) {
      const std::int64_t i = rows[row];
      for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
        const std::int64_t column = column_for(i, a.columns[k]);
        if (column != kLeftOut) out.add(column, a.values[k]);
      }
    };
    const Csr<T> block = build_rows<T>({std::ssize(rows), cols, 0}, Team(1), [&] { return write; });
    return planned_cycles(rows_of(block), contention_);
  }

  const Partition& x_;
  const Partition& y_;
  const Contention& contention_;
  int rank_;
  Csr<T> entries_;
};

/// Those with the most of some kind of work.
std::set<int> likely_slowest(std::span<const RankLoad> loads) {
  std::set<int> ranks;
  for (const auto work : {&RankLoad::interior, &RankLoad::border, &RankLoad::own_y})
    ranks.insert(static_cast<int>(std::ranges::max_element(loads, {}, work) - loads.begin()));
  return ranks;
}

/// Gives the other ranks the mean cost of an entry among the known.
void extend(std::vector<double>& cycles, const std::set<int>& known,
            std::span<const RankLoad> loads, std::int64_t RankLoad::* entries) {
  double known_cycles = 0;
  double known_entries = 0;
  for (const int rank : known) {
    known_cycles += cycles[rank];
    known_entries += static_cast<double>(loads[rank].*entries);
  }
  for (int rank = 0; rank < std::ssize(loads); ++rank) {
    if (known.contains(rank)) continue;
    cycles[rank] = known_cycles / std::max(1.0, known_entries) * (loads[rank].*entries);
  }
}

}  // namespace

template <Scalar T>
BlockCycles block_cycles_of(const Rows<T>& a, const Placement& placement, Layout layout,
                            std::span<const RankLoad> loads, const Contention& contention) {
  const auto ranks = static_cast<int>(loads.size());
  if (ranks == 1) return {{planned_cycles(a, contention)}, {0}};
  BlockCycles cycles{std::vector<double>(ranks), std::vector<double>(ranks)};
  const std::set<int> known = likely_slowest(loads);
  for (const int rank : known) {
    const RankShare<T> share(a, placement, Grid(layout, ranks), rank,
                             loads[rank].interior + loads[rank].border, contention);
    cycles.interior[rank] = share.in_rows_of(rank);
    cycles.border[rank] = share.in_border();
    if (!holds_columns(layout)) continue;
    cycles.whole_columns = std::max(cycles.whole_columns, share.in_all_rows());
    std::vector<double> steps;
    for (int t = 1; t < ranks; ++t) steps.push_back(share.in_rows_of((rank + t) % ranks));
    steps.push_back(cycles.interior[rank]);
    if (std::reduce(steps.begin(), steps.end()) >=
        std::reduce(cycles.steps.begin(), cycles.steps.end())) {
      cycles.steps = std::move(steps);
    }
  }
  extend(cycles.interior, known, loads, &RankLoad::interior);
  extend(cycles.border, known, loads, &RankLoad::border);
  return cycles;
}

TREADLE_INSTANTIATE_FUNCTION(block_cycles_of);

}  // namespace treadle::detail
