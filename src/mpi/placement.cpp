#include "mpi/placement.hpp"

#include "comm/router.hpp"
#include "sparse/csr/assemble.hpp"
#include "sparse/csr/transpose.hpp"
#include "sparse/ordering/graph_orders.hpp"

namespace treadle::detail {
namespace {

using IndexList = std::span<const std::int32_t>;

std::vector<double> run_counts(const MpiCommunicator& comm, std::int64_t size, IndexList indices,
                               std::int64_t run) {
  std::vector<double> counts(ceil_div(size, run));
  for (const std::int32_t index : indices) ++counts[index / run];
  comm.sum(std::span(counts));
  return counts;
}

std::vector<int> graph_parts(const MpiCommunicator& comm, std::int64_t size, IndexList is,
                             IndexList js) {
  const Team team(1);
  Triplets<float> pattern{size, size};
  Buffer<int> to_first;
  comm.together([&] {
    pattern.row_indices = copy_of<std::int32_t>(is, team);
    pattern.column_indices = copy_of<std::int32_t>(js, team);
    to_first = Buffer<int>(std::ssize(is), 0);
  });
  const Router router(ranks, std::move(to_first));
  router.route(pattern.row_indices);
  router.route(pattern.column_indices);
  std::vector<int> owners;
  comm.together([&] {
    owners.resize(size);
    if (comm.rank() > 0) return;
    pattern.values = Buffer<float>(pattern.row_indices.size(), 0);
    const Csr<float> a = assemble(std::move(pattern), team);
    owners = partition(rows_of(a), rows_of(transpose(rows_of(a), team)), comm.size(), team);
  });
  comm.broadcast(std::as_writable_bytes(std::span(owners)));
  return owners;
}

}  // namespace

Placement place(const MpiCommunicator& comm, Layout layout, std::int64_t rows, std::int64_t cols,
                IndexList row_indices, IndexList column_indices) {
  const EntryCounts counts{
      .rows = rows,
      .cols = cols,
      .in_rows = [&](std::int64_t run) { return run_counts(ranks, rows, row_indices, run); },
      .in_cols = [&](std::int64_t run) { return run_counts(ranks, cols, column_indices, run); },
      .parts = [&](int) { return graph_parts(ranks, rows, row_indices, column_indices); }};
  return placement_for(layout, counts, comm.size());
}

}  // namespace treadle::detail
