#include "sparse/csr/assemble.hpp"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include <treadle/scan/detail/counting_sort.hpp>

#include "core/scalar.hpp"

namespace treadle::detail {
namespace {

constexpr std::int64_t kEntryGrain = 1 << 16;

constexpr std::int32_t kRemoved = -1;

/// Whether the columns rise within each of these rows. The falls are counted on vector lanes, and
/// must all be where a row begins.
bool rise(const Pattern& a, std::int64_t row, std::int64_t end) {
  const std::int64_t first = a.offsets[row];
  const auto falls_at = [&](std::int64_t k) { return a.columns[k] <= a.columns[k - 1] ? 1 : 0; };
  std::int64_t falls = 0;
  for (auto k = first + 1; k < a.offsets[end]; ++k) falls += falls_at(k);
  for (; row < end; ++row) {
    if (a.offsets[row] > first && a.length(row) > 0) falls -= falls_at(a.offsets[row]);
  }
  return falls == 0;
}

template <Scalar T>
Pattern pattern_of(const CsrArrays<T>& a) {
  return {a.offsets.size() - 1, a.cols, a.offsets.data(), a.columns.data()};
}

/// Keeps the order of equal columns.
template <Scalar T>
void sort_row(std::span<std::int32_t> columns, T* values,
              std::vector<std::pair<std::int32_t, T>>& entries) {
  constexpr std::size_t kMostInserted = 48;
  if (columns.size() > kMostInserted) {
    entries.clear();
    for (std::size_t k = 0; k < columns.size(); ++k) entries.emplace_back(columns[k], values[k]);
    std::ranges::stable_sort(entries, {}, &std::pair<std::int32_t, T>::first);
    for (std::size_t k = 0; k < columns.size(); ++k) std::tie(columns[k], values[k]) = entries[k];
    return;
  }
  for (std::size_t k = 1; k < columns.size(); ++k) {
    const std::pair entry(columns[k], values[k]);
    std::size_t to = k;
    for (; to > 0 && columns[to - 1] > entry.first; --to) {
      columns[to] = columns[to - 1];
      values[to] = values[to - 1];
    }
    std::tie(columns[to], values[to]) = entry;
  }
}

/// Sorts and sums one row in place, and returns how many places at its end are now `kRemoved`.
template <Scalar T>
std::int64_t tidy_row(std::span<std::int32_t> columns, T* values,
                      std::vector<std::pair<std::int32_t, T>>& scratch) {
  if (std::ranges::adjacent_find(columns, std::greater_equal{}) == columns.end()) return 0;
  sort_row(columns, values, scratch);
  std::int64_t length = 1;
  for (std::size_t k = 1; k < columns.size(); ++k) {
    if (columns[length - 1] == columns[k]) {
      values[length - 1] += values[k];
    } else {
      columns[length] = columns[k];
      values[length++] = values[k];
    }
  }
  std::fill(columns.begin() + length, columns.end(), kRemoved);
  return std::ssize(columns) - length;
}

template <Scalar T>
CsrArrays<T> without_removed(const CsrArrays<T>& a, const Team& team) {
  Buffer<std::int64_t> offsets(a.offsets.size());
  for_rows(pattern_of(a), team, [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row) {
      const auto columns = pattern_of(a).columns_of(row);
      offsets[row] = std::ranges::find(columns, kRemoved) - columns.begin();
    }
  });
  const std::int64_t size = counts_to_offsets(offsets, team);
  CsrArrays<T> kept{a.cols, std::move(offsets), Buffer<std::int32_t>(size), Buffer<T>(size)};
  for_rows(pattern_of(a), team, [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row) {
      const std::int64_t to = kept.offsets[row];
      const std::int64_t length = kept.offsets[row + 1] - to;
      std::copy_n(a.columns.data() + a.offsets[row], length, kept.columns.data() + to);
      std::copy_n(a.values.data() + a.offsets[row], length, kept.values.data() + to);
    }
  });
  return kept;
}

bool never_falls(std::span<const std::int32_t> indices, const Team& team) {
  const auto falls = [&](std::int64_t begin, std::int64_t end) {
    return std::is_sorted(indices.begin() + begin, indices.begin() + end + 1) ? 0 : 1;
  };
  return indices.empty() || team.sum_ranges(std::ssize(indices) - 1, kEntryGrain, falls) == 0;
}

Buffer<std::int64_t> offsets_of_sorted(std::span<const std::int32_t> row_indices, std::int64_t rows,
                                       const Team& team) {
  Buffer<std::int64_t> offsets(rows + 1);
  team.for_ranges(rows + 1, kEntryGrain / 16, [&](std::int64_t row, std::int64_t end) {
    auto entry = std::ranges::lower_bound(row_indices, row);
    for (; row < end; ++row) {
      while (entry != row_indices.end() && *entry < row) ++entry;
      offsets[row] = entry - row_indices.begin();
    }
  });
  return offsets;
}

template <Scalar T>
CsrArrays<T> grouped_by_row(Triplets<T> in, const Team& whole_team) {
  const std::int64_t size = in.values.size();
  const Team team = whole_team.sized_for(size + in.rows);
  if (never_falls(in.row_indices, team)) {
    return {in.cols, offsets_of_sorted(in.row_indices, in.rows, team), std::move(in.column_indices),
            std::move(in.values)};
  }
  CsrArrays<T> out{in.cols, {}, Buffer<std::int32_t>(size), Buffer<T>(size)};
  out.offsets = counting_sort(in.row_indices, in.rows, whole_team,
                              [&](std::int64_t k, std::int64_t end, const auto& place) {
                                for (; k < end; ++k) {
                                  const std::int64_t to = place(k);
                                  out.columns[to] = in.column_indices[k];
                                  out.values[to] = in.values[k];
                                }
                              });
  return out;
}

}  // namespace

bool is_sorted(const Pattern& a, const Team& team) {
  const auto faults = [&](std::int64_t row, std::int64_t end) { return rise(a, row, end) ? 0 : 1; };
  return sum_over_rows(a, team, faults) == 0;
}

template <Scalar T>
Csr<T> assemble(CsrArrays<T> arrays, const Team& team) {
  const Pattern a = pattern_of(arrays);
  const std::int64_t removed = sum_over_rows(a, team, [&](std::int64_t row, std::int64_t end) {
    std::int64_t count = 0;
    if (rise(a, row, end)) return count;
    std::vector<std::pair<std::int32_t, T>> scratch;
    for (; row < end; ++row) {
      const std::span columns(arrays.columns.data() + a.offsets[row], a.length(row));
      count += tidy_row(columns, arrays.values.data() + a.offsets[row], scratch);
    }
    return count;
  });
  return CsrAccess::adopt(removed == 0 ? std::move(arrays) : without_removed(arrays, team));
}

template <Scalar T>
Csr<T> assemble(Triplets<T> triplets, const Team& team) {
  // A statement of its own, so that the triplets are freed before the rows are tidied.
  CsrArrays<T> arrays = grouped_by_row(std::move(triplets), team);
  return assemble(std::move(arrays), team);
}

#define TREADLE_INSTANTIATE(T)                         \
  template Csr<T> assemble(CsrArrays<T>, const Team&); \
  template Csr<T> assemble(Triplets<T>, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
