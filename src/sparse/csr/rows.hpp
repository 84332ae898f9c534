#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include <treadle/core/prefetch.hpp>
#include <treadle/core/team.hpp>
#include <treadle/scan/detail/offsets.hpp>
#include <treadle/sparse/csr.hpp>

namespace treadle::detail {

/// Where the entries of a valid matrix are: each row lists its columns once, in rising order.
struct Pattern {
  std::int64_t rows;
  std::int64_t cols;
  const std::int64_t* offsets;
  const std::int32_t* columns;

  std::int64_t nonzeros() const { return offsets[rows]; }
  std::int64_t length(std::int64_t row) const { return offsets[row + 1] - offsets[row]; }
  std::span<const std::int32_t> columns_of(std::int64_t row) const {
    return {columns + offsets[row], columns + offsets[row + 1]};
  }
};

/// Borrowed compressed rows that are known to be valid. All analysis reads a matrix through this.
template <Scalar T>
struct Rows : Pattern {
  const T* values;
};

template <Scalar T>
Rows<T> rows_of(const Csr<T>& a) {
  return {{a.rows(), a.cols(), a.offsets().data(), a.columns().data()}, a.values().data()};
}

template <Scalar T>
Rows<T> first_rows(Rows<T> a, std::int64_t count) {
  a.rows = count;
  return a;
}

/// Where a(row, column) is stored, or null.
template <Scalar T>
const T* find_entry(const Rows<T>& a, std::int64_t row, std::int64_t column) {
  const auto columns = a.columns_of(row);
  const auto found = std::ranges::lower_bound(columns, column);
  return found != columns.end() && *found == column ? a.values + (&*found - a.columns) : nullptr;
}

template <Scalar T>
T value_at(const Rows<T>& a, std::int64_t row, std::int64_t column) {
  const T* const entry = find_entry(a, row, column);
  return entry ? *entry : T{};
}

template <Scalar T>
auto largest_in_row(const Rows<T>& a, std::int64_t row) {
  decltype(std::abs(T{})) largest = 0;
  for (auto k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
    largest = std::max(largest, std::abs(a.values[k]));
  }
  return largest;
}

/// For a pass that jumps about within rows: asks for as many entries as these rows hold, from
/// further on.
template <Scalar T>
[[gnu::always_inline]] inline void prefetch_entries(const Rows<T>& a, std::int64_t first_row,
                                                    std::int64_t end_row) {
  constexpr std::int64_t kEntriesAhead = 1024;
  for (auto k = a.offsets[first_row]; k < a.offsets[end_row]; k += kCacheLine / sizeof(T)) {
    prefetch(a.columns + k, kEntriesAhead * sizeof(std::int32_t));
    prefetch(a.values + k, kEntriesAhead * sizeof(T));
  }
}

/// The team for a light pass over every entry.
inline Team team_for(const Pattern& a, const Team& team) {
  constexpr std::int64_t kCyclesPerEntry = 4;
  return team.sized_for(kCyclesPerEntry * (a.nonzeros() + a.rows));
}

/// Cuts the rows into `parts` runs of about equal weight, which is entries plus `row_weight` a row.
std::vector<std::int64_t> split_rows(const Pattern& a, std::int64_t row_weight, std::int64_t parts);

/// The bounds of runs of rows with about equal numbers of entries, cut by size alone.
std::vector<std::int64_t> runs_of_rows(const Pattern& a);

/// The sum of `work(first_row, end_row)` over those runs.
template <class Work>
auto sum_over_rows(const Pattern& a, const Team& team, const Work& work) {
  const auto bounds = runs_of_rows(a);
  return team_for(a, team).sum(std::ssize(bounds) - 1,
                               [&](std::int64_t r) { return work(bounds[r], bounds[r + 1]); });
}

/// Calls `work(first_row, end_row)` for the same runs.
void for_rows(const Pattern& a, const Team& team,
              const std::function<void(std::int64_t, std::int64_t)>& work);

}  // namespace treadle::detail
