#include "mpi/held_matrix.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <variant>

#include <fmt/core.h>

#include <treadle/core/error.hpp>

#include "dist/algebra.hpp"
#include "dist/redistribute.hpp"
#include "mpi/placement.hpp"
#include "sparse/csr/checked_rows.hpp"

namespace treadle::detail {
namespace {

template <Scalar T>
void check_same_scalar(const Communicator& comm) {
  comm.check_same({{"the size of a value", sizeof(T)},
                   {"the choice of complex values", kIsComplex<T> ? 1 : 0}});
}

template <Scalar T>
void check_triplets(const Triplets<T>& entries) {
  if (std::min(entries.rows, entries.cols) < 0 ||
      std::max(entries.rows, entries.cols) > kMaxDimension) {
    throw Error(fmt::format("each side must be from 0 to {}, but the matrix is {} x {}",
                            kMaxDimension, entries.rows, entries.cols));
  }
  const auto check = [&](std::string_view side, const Buffer<std::int32_t>& indices,
                         std::int64_t size) {
    if (indices.size() != entries.values.size()) {
      throw Error(fmt::format("there are {} values, but {} {} indices", entries.values.size(),
                              indices.size(), side));
    }
    const auto bad =
        std::ranges::find_if(indices, [=](std::int32_t i) { return i < 0 || i >= size; });
    if (bad == indices.end()) return;
    throw Error(fmt::format("entry {} has the {} index {}, but the matrix is {} x {}",
                            bad - indices.begin(), side, *bad, entries.rows, entries.cols));
  };
  check("row", entries.row_indices, entries.rows);
  check("column", entries.column_indices, entries.cols);
}

/// A rank without lines may give no offsets at all. Returns how many it has.
std::int64_t count_lines(Indices& offsets) {
  static constexpr std::array<std::int32_t, 1> kNoLines{0};
  const std::int64_t bounds =
      std::visit([](auto array) { return std::ssize(array); }, span_of(offsets));
  if (bounds == 0) offsets = kNoLines;
  return std::max<std::int64_t>(bounds - 1, 0);
}

}  // namespace

template <Scalar T>
HeldMatrix<T> HeldMatrix<T>::with_lines(Indices offsets, Indices indices,
                                        std::span<const T> values) const {
  const bool by_rows = layout == Layout::rows;
  if (!by_rows && layout != Layout::columns)
    throw Error(
        fmt::format("a matrix in the layout {} takes its new entries as triplets", name(layout)));
  const IndexMap& along = by_rows ? csr.row_map : csr.column_map;
  const IndexMap& across = by_rows ? csr.column_map : csr.row_map;
  count_lines(offsets);
  check_lines(
      offsets, indices, std::ssize(values),
      {by_rows ? "row" : "column", by_rows ? "column" : "row", along.owned(), across.global_size()},
      team);
  const DistCsr<T> lines = from_own_rows(along, across, offsets, indices, values, team);
  return {comm, team, layout, exchange, by_rows ? lines : transpose(lines, team)};
}

template <Scalar T>
HeldMatrix<T> HeldMatrix<T>::with_entries(Triplets<T> entries) const {
  check_triplets(entries);
  const IndexMap& y = csr.row_map;
  const IndexMap& x = csr.column_map;
  if (entries.rows != y.global_size() || entries.cols != x.global_size()) {
    throw Error(fmt::format("an update must keep the size {} x {}, but these entries have {} x {}",
                            y.global_size(), x.global_size(), entries.rows, entries.cols));
  }
  for (std::int32_t& i : entries.row_indices)
    i = static_cast<std::int32_t>(y.partition().to_global(i));
  for (std::int32_t& j : entries.column_indices)
    j = static_cast<std::int32_t>(x.partition().to_global(j));
  return {comm, team, layout, exchange,
          distribute(std::move(entries), y, x, Grid(layout, comm.size()), team)};
}

template <Scalar T>
HeldMatrix<T> hold_lines(MPI_Comm callers, Layout layout, std::int64_t length, Indices offsets,
                         Indices indices, std::span<const T> values,
                         const mpi::MatrixOptions& options) {
  const bool by_rows = layout == Layout::rows;
  const std::int64_t count = count_lines(offsets);
  const MpiCommunicator comm = own_duplicate(callers);
  return comm.together([&] {
    const Team team(options.threads);
    check_exchange(layout, options.exchange);
    if (length < 0)
      throw Error(fmt::format("a matrix cannot have {} {}", length, by_rows ? "columns" : "rows"));
    comm.check_same({{by_rows ? "the number of columns" : "the number of rows", length},
                     {"the choice of rows or columns", static_cast<int>(layout)},
                     {"the exchange", static_cast<int>(options.exchange)}});
    check_same_scalar<T>(comm);
    const Partition along = Partition::of_sizes(comm.all_gather(count));
    const Partition across = along.total() == length ? along : Partition::even(length, comm.size());
    const DistCsr<T> shape(Csr<T>(), {comm, by_rows ? along : across},
                           {comm, by_rows ? across : along});
    return HeldMatrix<T>{comm, team, layout, options.exchange, shape}.with_lines(offsets, indices,
                                                                                 values);
  });
}

template <Scalar T>
HeldMatrix<T> hold_entries(MPI_Comm callers, Triplets<T> entries,
                           const mpi::LayoutOptions& options) {
  const MpiCommunicator comm = own_duplicate(callers);
  return comm.together([&] {
    const Team team(options.threads);
    check_triplets(entries);
    comm.check_same(
        {{"the number of rows", entries.rows},
         {"the number of columns", entries.cols},
         {"the layout", options.layout ? static_cast<int>(*options.layout) : -1},
         {"the exchange", options.exchange ? static_cast<int>(*options.exchange) : -1}});
    check_same_scalar<T>(comm);
    const auto [layout, exchange] = choose_layout(comm, entries, options, team);
    name(layout);  // only enumerators have one
    check_exchange(layout, exchange);
    const auto [x, y] = place(comm, entries, layout);
    return HeldMatrix<T>{comm, team, layout, exchange, {Csr<T>(), {comm, y}, {comm, x}}}
        .with_entries(std::move(entries));
  });
}

#define TREADLE_INSTANTIATE(T) template struct HeldMatrix<T>;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)
TREADLE_INSTANTIATE_FUNCTION(hold_entries);
TREADLE_INSTANTIATE_FUNCTION(hold_lines);

}  // namespace treadle::detail
