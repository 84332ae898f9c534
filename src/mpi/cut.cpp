#include "mpi/cut.hpp"

#include <algorithm>
#include <ranges>

#include "dist/numbering.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
CsrArrays<T> room_for_lines(std::int64_t lines, std::int64_t entries) {
  CsrArrays<T> arrays{.offsets = Buffer<std::int64_t>(lines + 1),
                      .columns = Buffer<std::int32_t>(entries),
                      .values = Buffer<T>(entries)};
  arrays.offsets[0] = 0;
  return arrays;
}

template <Scalar T>
Csr<T> oriented(CsrArrays<T> arrays, HeldBy held_by, const Team& team) {
  Csr<T> lines = assemble(std::move(arrays), team);
  if (held_by == HeldBy::rows) return lines;
  return transpose(rows_of(lines), team);
}

bool contains(mpi::Segment segment, std::int64_t index) {
  return segment.begin <= index && index < segment.end;
}

template <Scalar T, class Index>
Cut<T> cut_lines(const CompressedLines<T>& lines, std::span<const std::int64_t> offsets,
                 std::span<const Index> indices, const Window& window, const Team& team) {
  const bool by_rows = lines.held_by == HeldBy::rows;
  const mpi::Segment along = by_rows ? window.rows : window.cols;
  const mpi::Segment across = by_rows ? window.cols : window.rows;
  check_indexable(across.size());
  const auto is_inside = [=](std::int64_t index) { return contains(across, index); };
  const std::int64_t inner = std::ranges::count_if(indices, is_inside);
  const std::int64_t outer = std::ssize(indices) - inner;
  CsrArrays<T> inside = room_for_lines<T>(lines.count, inner);
  CsrArrays<T> border = room_for_lines<T>(std::min(lines.count, outer), outer);
  Buffer<std::int64_t> border_lines(border.offsets.size() - 1);
  Buffer<std::int64_t> border_indices(outer);

  std::int64_t used = 0;
  for (std::int64_t line = 0, in = 0, out = 0; line < lines.count; ++line) {
    for (auto k = offsets[line]; k < offsets[line + 1]; ++k) {
      if (is_inside(indices[k])) {
        inside.columns[in] = static_cast<std::int32_t>(indices[k] - across.begin);
        inside.values[in++] = lines.values[k];
      } else {
        border_indices[out] = indices[k];
        border.values[out++] = lines.values[k];
      }
    }
    inside.offsets[line + 1] = in;
    if (out == border.offsets[used]) continue;
    border_lines[used++] = along.begin + line;
    border.offsets[used] = out;
  }
  border_lines.truncate(used);
  border.offsets.truncate(used + 1);
  number_distinct(border_indices, border.columns, team);

  inside.cols = across.size();
  border.cols = border_indices.size();
  if (!by_rows) std::swap(border_lines, border_indices);
  return {oriented(std::move(inside), lines.held_by, team),
          oriented(std::move(border), lines.held_by, team), std::move(border_lines),
          std::move(border_indices)};
}

}  // namespace

template <Scalar T>
Cut<T> cut_at(const CompressedLines<T>& lines, const Window& window, const Team& team) {
  const Buffer<std::int64_t> offsets = std::visit(
      [&](auto given) { return copy_of<std::int64_t>(given, team); }, span_of(lines.offsets));
  return std::visit([&](auto indices) { return cut_lines(lines, offsets, indices, window, team); },
                    span_of(lines.indices));
}

// The inner entries stay in their arrays.
template <Scalar T>
Cut<T> cut_at(Triplets<T> entries, const Window& window, const Team& team) {
  auto& [rows, cols, is, js, values] = entries;
  const auto is_inside = [&](std::int64_t k) {
    return contains(window.rows, entries.row_indices[k]) &&
           contains(window.cols, entries.column_indices[k]);
  };
  const std::int64_t outer =
      values.size() -
      std::ranges::count_if(std::views::iota(std::int64_t{0}, values.size()), is_inside);
  Cut<T> cut{.border_rows = Buffer<std::int64_t>(outer),
             .border_cols = Buffer<std::int64_t>(outer)};
  Triplets<T> border{0, 0, Buffer<std::int32_t>(outer), Buffer<std::int32_t>(outer),
                     Buffer<T>(outer)};
  std::int64_t in = 0;
  for (std::int64_t k = 0; k < values.size(); ++k) {
    if (is_inside(k)) {
      is[in] = static_cast<std::int32_t>(is[k] - window.rows.begin);
      js[in] = static_cast<std::int32_t>(js[k] - window.cols.begin);
      values[in++] = values[k];
    } else {
      cut.border_rows[k - in] = is[k];
      cut.border_cols[k - in] = js[k];
      border.values[k - in] = values[k];
    }
  }
  is.truncate(in);
  js.truncate(in);
  values.truncate(in);
  rows = window.rows.size();
  cols = window.cols.size();
  cut.inside = assemble(std::move(entries), team);

  number_distinct(cut.border_rows, border.row_indices, team);
  number_distinct(cut.border_cols, border.column_indices, team);
  border.rows = cut.border_rows.size();
  border.cols = cut.border_cols.size();
  cut.border = assemble(std::move(border), team);
  return cut;
}

#define TREADLE_INSTANTIATE(T)                                                   \
  template Cut<T> cut_at(const CompressedLines<T>&, const Window&, const Team&); \
  template Cut<T> cut_at(Triplets<T>, const Window&, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
