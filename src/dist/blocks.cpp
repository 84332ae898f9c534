#include "dist/blocks.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace treadle::detail {
namespace {

template <Scalar T>
Pattern own_part(const DistCsr<T>& a) {
  return {a.row_map.owned(), a.column_map.owned(), a.local.offsets, a.local.columns};
}

/// Of the rows without their ghost columns, which end each.
Buffer<std::int64_t> diagonal_offsets(const Pattern& own, const Team& team) {
  Buffer<std::int64_t> offsets(own.rows + 1);
  for_rows(own, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) offsets[i] = first_ghost_entry(own, i, own.cols) - own.offsets[i];
  });
  counts_to_offsets(offsets, team);
  return offsets;
}

/// Calls `visit(i, k)` for the entries that a diagonal block with these offsets leaves out.
template <class Visit>
void for_off_diagonal(const Pattern& a, std::span<const std::int64_t> diagonal,
                      const Visit& visit) {
  for (std::int32_t i = 0; i < a.rows; ++i) {
    const std::int64_t kept = i + 1 < std::ssize(diagonal) ? diagonal[i + 1] - diagonal[i] : 0;
    for (auto k = a.offsets[i] + kept; k < a.offsets[i + 1]; ++k) visit(i, k);
  }
}

}  // namespace

template <Scalar T>
Csr<T> diagonal_block(const DistCsr<T>& a, const Team& team) {
  const Pattern own = own_part(a);
  CsrArrays<T> out{.cols = own.cols, .offsets = diagonal_offsets(own, team)};
  out.columns = Buffer<std::int32_t>(out.offsets[own.rows]);
  out.values = Buffer<T>(out.columns.size());
  for_rows(own, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      const std::int64_t length = out.offsets[i + 1] - out.offsets[i];
      std::copy_n(own.columns + own.offsets[i], length, out.columns.data() + out.offsets[i]);
      std::copy_n(a.local.values + own.offsets[i], length, out.values.data() + out.offsets[i]);
    }
  });
  return CsrAccess::adopt(std::move(out));
}

// The rows close up towards the middle one. In a slab of a mesh, only those at its faces then move.
template <Scalar T>
SplitInPlace<T>::SplitInPlace(const DistCsr<T>& a, Triplets<T>& off_diagonal, const Team& team)
    : own_(own_part(a)),
      columns_(const_cast<std::int32_t*>(a.local.columns)),  // NOLINT(*-const-cast): restored
      values_(const_cast<T*>(a.local.values)),               // NOLINT(*-const-cast)
      off_diagonal_(off_diagonal),
      offsets_(diagonal_offsets(own_, team)),
      start_(own_.offsets[own_.rows / 2] - offsets_[own_.rows / 2]) {
  const std::int64_t count = a.local.nonzeros() - offsets_[own_.rows];
  off_diagonal = {a.local.rows, a.local.cols, Buffer<std::int32_t>(count),
                  Buffer<std::int32_t>(count), Buffer<T>(count)};
  std::int64_t next = 0;
  for_off_diagonal(a.local, offsets_, [&](std::int32_t i, std::int64_t k) {
    off_diagonal.row_indices[next] = i;
    off_diagonal.column_indices[next] = columns_[k];
    off_diagonal.values[next++] = values_[k];
  });
  const auto close_up = [&](std::int64_t i) { move_row(i, own_.offsets[i], start_ + offsets_[i]); };
  for (std::int64_t i = own_.rows / 2 - 1; i >= 0; --i) close_up(i);
  for (std::int64_t i = own_.rows / 2; i < own_.rows; ++i) close_up(i);
}

template <Scalar T>
SplitInPlace<T>::~SplitInPlace() {
  const auto put_back = [&](std::int64_t i) { move_row(i, start_ + offsets_[i], own_.offsets[i]); };
  for (std::int64_t i = 0; i < own_.rows / 2; ++i) put_back(i);
  for (std::int64_t i = own_.rows - 1; i >= own_.rows / 2; --i) put_back(i);
  std::int64_t next = 0;
  for_off_diagonal(own_, offsets_, [&](std::int32_t /*i*/, std::int64_t k) {
    columns_[k] = off_diagonal_.column_indices[next];
    values_[k] = off_diagonal_.values[next++];
  });
}

template <Scalar T>
void SplitInPlace<T>::move_row(std::int64_t i, std::int64_t from, std::int64_t to) const {
  const std::int64_t length = offsets_[i + 1] - offsets_[i];
  if (from == to || length == 0) return;
  std::memmove(columns_ + to, columns_ + from, length * sizeof(std::int32_t));
  std::memmove(values_ + to, values_ + from, length * sizeof(T));
}

TREADLE_INSTANTIATE_FUNCTION(diagonal_block);
TREADLE_INSTANTIATE_CLASS(SplitInPlace);

}  // namespace treadle::detail
