#pragma once

#include "sparse/csr/assemble.hpp"

namespace treadle::detail {

/// Converts a format to CSR: count, scan, place.
///
/// `list(part, emit)` must call `emit(row, column, value)` for the entries of a part. No two parts
/// may share a row.
template <Scalar T, class List>
Csr<T> csr_from_entries(std::int64_t rows, std::int64_t cols, std::int64_t parts, const Team& team,
                        const List& list) {
  // Row i counts and advances in offsets[i + 1], where it ends up as the start of the next row.
  Buffer<std::int64_t> offsets(rows + 2, 0);
  std::int64_t* const next = offsets.data() + 1;
  team.for_each(parts, [&](std::int64_t part) {
    list(part, [&](std::int64_t row, std::int64_t, T) { ++next[row]; });
  });
  const std::int64_t entries = counts_to_offsets(std::span(next, rows + 1), team);
  Buffer<std::int32_t> columns(entries);
  Buffer<T> values(entries);
  team.for_each(parts, [&](std::int64_t part) {
    list(part, [&](std::int64_t row, std::int64_t column, T value) {
      const std::int64_t to = next[row]++;
      columns[to] = static_cast<std::int32_t>(column);
      values[to] = value;
    });
  });
  offsets.truncate(rows + 1);
  return assemble(CsrArrays<T>{cols, std::move(offsets), std::move(columns), std::move(values)},
                  team);
}

}  // namespace treadle::detail
