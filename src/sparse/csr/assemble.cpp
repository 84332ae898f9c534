#include "sparse/csr/assemble.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <treadle/scan/detail/counting_sort.hpp>

#include "core/scalar.hpp"

namespace treadle::detail {
namespace {

constexpr std::int64_t kEntryGrain = 1 << 16;

bool rises(std::span<const std::int32_t> columns) {
  return std::ranges::adjacent_find(columns, std::greater_equal{}) == columns.end();
}

template <Scalar T>
Pattern pattern_of(const CsrArrays<T>& a) {
  return {a.offsets.size() - 1, a.cols, a.offsets.data(), a.columns.data()};
}

/// Sorts and sums one row in place, and returns its new length.
template <Scalar T>
std::int64_t tidy_row(std::span<std::int32_t> columns, T* values,
                      std::vector<std::pair<std::int32_t, T>>& entries) {
  if (rises(columns)) return std::ssize(columns);
  entries.clear();
  for (std::size_t k = 0; k < columns.size(); ++k) entries.emplace_back(columns[k], values[k]);
  std::ranges::stable_sort(entries, {}, &std::pair<std::int32_t, T>::first);
  std::int64_t length = 0;
  for (const auto& [column, value] : entries) {
    if (length > 0 && columns[length - 1] == column) {
      values[length - 1] += value;
    } else {
      columns[length] = column;
      values[length++] = value;
    }
  }
  return length;
}

/// Keeps the start of each row, as much as `offsets` leaves room for.
template <Scalar T>
CsrArrays<T> shortened(const CsrArrays<T>& a, Buffer<std::int64_t> offsets, const Team& team) {
  const std::int64_t size = offsets[offsets.size() - 1];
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
  const auto rows_from_first_fault = [&](std::int64_t row, std::int64_t end) {
    while (row < end && rises(a.columns_of(row))) ++row;
    return end - row;
  };
  return sum_over_rows(a, team, rows_from_first_fault) == 0;
}

template <Scalar T>
Csr<T> assemble(CsrArrays<T> arrays, const Team& team) {
  const Pattern a = pattern_of(arrays);
  if (is_sorted(a, team)) return CsrAccess::adopt(std::move(arrays));

  Buffer<std::int64_t> lengths(a.rows + 1);
  for_rows(a, team, [&](std::int64_t row, std::int64_t end) {
    std::vector<std::pair<std::int32_t, T>> scratch;
    for (; row < end; ++row) {
      const std::span columns(arrays.columns.data() + a.offsets[row], a.length(row));
      lengths[row] = tidy_row(columns, arrays.values.data() + a.offsets[row], scratch);
    }
  });
  if (counts_to_offsets(lengths, team) == a.nonzeros()) return CsrAccess::adopt(std::move(arrays));
  return CsrAccess::adopt(shortened(arrays, std::move(lengths), team));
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
