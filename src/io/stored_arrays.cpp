#include "io/stored_arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <treadle/core/error.hpp>

#include "io/triangle.hpp"
#include "sparse/csr/checked_rows.hpp"

namespace treadle::detail {

MatrixShape::MatrixShape(std::int64_t height, std::int64_t width) : rows(height), cols(width) {
  constexpr double kBytesPerRow = 2 * sizeof(std::int64_t);  // an offset and a counter
  if (std::min(rows, cols) < 0) throw Error(fmt::format("a matrix cannot be {} x {}", rows, cols));
  if (std::max(rows, cols) > kMaxDimension) {
    throw Error(fmt::format("a {} x {} matrix exceeds the 32-bit index limit of {}", rows, cols,
                            kMaxDimension));
  }
  if (const auto cause = objection_to_memory(kBytesPerRow * static_cast<double>(rows))) {
    throw Error(*cause);
  }
}

template <Scalar T>
Csr<T> from_stored_rows(MatrixShape shape, Buffer<std::int64_t> offsets,
                        Buffer<std::int32_t> columns, Buffer<T> values, const Team& team) {
  check_lines(offsets, columns, values.size(), {"row", "column", shape.rows, shape.cols}, team);
  return assemble(
      CsrArrays<T>{shape.cols, std::move(offsets), std::move(columns), std::move(values)}, team);
}

template <Scalar T>
Csr<T> from_stored_blocks(MatrixShape shape, const Buffer<std::int64_t>& offsets,
                          const Buffer<std::int32_t>& columns, const StoredValues<T>& blocks,
                          const Team& team) {
  const std::int64_t height = blocks.shape[1];
  const std::int64_t width = blocks.shape[2];
  if (height == 0 || width == 0 || shape.rows % height != 0 || shape.cols % width != 0) {
    throw Error(fmt::format("blocks of {} x {} do not tile a {} x {} matrix", height, width,
                            shape.rows, shape.cols));
  }
  check_lines(offsets, columns, blocks.shape[0],
              {"block row", "block column", shape.rows / height, shape.cols / width}, team);
  CsrArrays<T> out{shape.cols, Buffer<std::int64_t>(shape.rows + 1),
                   Buffer<std::int32_t>(blocks.all.size()), Buffer<T>(blocks.all.size())};
  std::int64_t to = out.offsets[0] = 0;
  for (std::int64_t i = 0; i < shape.rows; out.offsets[++i] = to) {
    for (auto k = offsets[i / height]; k < offsets[i / height + 1]; ++k) {
      for (std::int64_t j = 0; j < width; ++j, ++to) {
        out.columns[to] = static_cast<std::int32_t>(columns[k] * width + j);
        out.values[to] = blocks.at(k, i % height, j);
      }
    }
  }
  return assemble(std::move(out), team);
}

template <Scalar T>
Csr<T> from_stored_diagonals(MatrixShape shape, const Buffer<std::int64_t>& offsets,
                             const StoredValues<T>& diagonals, const Team& team) {
  if (offsets.size() != diagonals.shape[0]) {
    throw Error(
        fmt::format("there are {} offsets for {} diagonals", offsets.size(), diagonals.shape[0]));
  }
  Triplets<T> entries = room_for<T>(shape.rows, shape.cols, diagonals.all.size());
  std::int64_t count = 0;
  for (std::int64_t d = 0; d < offsets.size(); ++d) {
    const std::int64_t offset = std::clamp(offsets[d], -shape.rows, shape.cols);
    const std::int64_t end = std::min({shape.cols, shape.rows + offset, diagonals.shape[1]});
    for (auto j = std::max<std::int64_t>(offset, 0); j < end; ++j) {
      entries.row_indices[count] = static_cast<std::int32_t>(j - offset);
      entries.column_indices[count] = static_cast<std::int32_t>(j);
      entries.values[count] = diagonals.at(d, j);
      count += entries.values[count] == T{} ? 0 : 1;
    }
  }
  entries.row_indices.truncate(count);
  entries.column_indices.truncate(count);
  entries.values.truncate(count);
  return assemble(std::move(entries), team);
}

template <Scalar T>
void check_finite_entries(const Csr<T>& a, const Reading& reading) {
  if (!reading.options.finite_only) return;
  const auto bad = std::ranges::find_if_not(a.values(), is_finite<T>);
  if (bad == a.values().end()) return;
  const std::int64_t k = bad - a.values().begin();
  const std::int64_t row = std::ranges::upper_bound(a.offsets(), k) - a.offsets().begin() - 1;
  throw Error(not_finite(*bad, row, a.columns()[k]) + ", counted from 1");
}

TREADLE_INSTANTIATE_FUNCTION(from_stored_rows);
TREADLE_INSTANTIATE_FUNCTION(from_stored_blocks);
TREADLE_INSTANTIATE_FUNCTION(from_stored_diagonals);
TREADLE_INSTANTIATE_FUNCTION(check_finite_entries);

}  // namespace treadle::detail
