#include "dist/redistribute.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <variant>

#include "comm/router.hpp"
#include "dist/numbering.hpp"

namespace treadle::detail {
namespace {

/// The arrays travel one at a time, which keeps the peak of memory low.
template <Scalar T>
void send_entries(Triplets<T>& entries, const Communicator& comm, Buffer<int> destinations) {
  const Router router(comm, std::move(destinations));
  router.route(entries.row_indices);
  router.route(entries.column_indices);
  router.route(entries.values);
}

/// This rank's entries, numbered by IndexMap::to_global or to_natural.
template <Scalar T>
Triplets<T> entries_by(std::int64_t (IndexMap::*number)(std::int64_t) const, const DistCsr<T>& a,
                       const Team& team) {
  Triplets<T> entries = triplets_of(a.local, team);
  entries.rows = a.row_map.global_size();
  entries.cols = a.column_map.global_size();
  check_indexable(std::max(entries.rows, entries.cols));
  for (std::int32_t& i : entries.row_indices) i = static_cast<std::int32_t>((a.row_map.*number)(i));
  for (std::int32_t& j : entries.column_indices)
    j = static_cast<std::int32_t>((a.column_map.*number)(j));
  return entries;
}

}  // namespace

template <Scalar T>
DistCsr<T> from_own_rows(const IndexMap& rows, const IndexMap& columns, Indices offsets,
                         Indices indices, std::span<const T> values, const Team& team) {
  check_indexable(columns.owned());
  CsrArrays<T> arrays{
      .offsets = std::visit([&](auto given) { return copy_of<std::int64_t>(given, team); },
                            span_of(offsets)),
      .columns = Buffer<std::int32_t>(std::ssize(values)),
      .values = copy_of<T>(values, team)};
  const IndexMap ghosted =
      std::visit([&](auto given) { return localise(columns, given, arrays.columns.data(), team); },
                 span_of(indices));
  arrays.cols = ghosted.size();
  return {assemble(std::move(arrays), team), rows, ghosted};
}

template <Scalar T>
DistCsr<T> distribute(Triplets<T> entries, const IndexMap& rows, const IndexMap& columns,
                      const Grid& grid, const Team& team) {
  Buffer<int> holders(entries.values.size());
  for (std::int64_t k = 0; k < holders.size(); ++k) {
    holders[k] = grid.holder(rows.partition().owner(entries.row_indices[k]),
                             columns.partition().owner(entries.column_indices[k]));
  }
  send_entries(entries, rows.comm(), std::move(holders));
  const IndexMap row_map =
      localise<std::int32_t>(rows, entries.row_indices, entries.row_indices.data(), team);
  const IndexMap column_map =
      localise<std::int32_t>(columns, entries.column_indices, entries.column_indices.data(), team);
  entries.rows = row_map.size();
  entries.cols = column_map.size();
  return {assemble(std::move(entries), team), row_map, column_map};
}

template <Scalar T>
DistCsr<T> redistribute(const DistCsr<T>& a, const Grid& grid, const Team& team) {
  return distribute(entries_by(&IndexMap::to_global, a, team), a.row_map, a.column_map, grid, team);
}

template <Scalar T>
Csr<T> gather_to_root(const Communicator& comm, Triplets<T> entries, const Team& team) {
  send_entries(entries, comm, Buffer<int>(entries.values.size(), 0));
  return comm.is_root() ? assemble(std::move(entries), team) : Csr<T>();
}

template <Scalar T>
Csr<T> gather_to_root(const DistCsr<T>& a, const Team& team) {
  if (a.is_whole()) return copy_of(a.local, team);
  return gather_to_root(a.comm(), entries_by(&IndexMap::to_natural, a, team), team);
}

TREADLE_INSTANTIATE_FUNCTION(from_own_rows);
TREADLE_INSTANTIATE_FUNCTION(distribute);
TREADLE_INSTANTIATE_FUNCTION(redistribute);
#define TREADLE_INSTANTIATE(T)                                                   \
  template Csr<T> gather_to_root(const Communicator&, Triplets<T>, const Team&); \
  template Csr<T> gather_to_root(const DistCsr<T>&, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
