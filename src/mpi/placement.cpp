#include "mpi/placement.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <treadle/model/planner.hpp>

#include "dist/redistribute.hpp"
#include "sparse/csr/transpose.hpp"
#include "sparse/ordering/graph_orders.hpp"

namespace treadle::detail {
namespace {

std::vector<double> run_counts(const Communicator& comm, std::int64_t size,
                               std::span<const std::int32_t> indices, std::int64_t run) {
  std::vector<double> counts(ceil_div(size, run));
  for (const std::int32_t index : indices) ++counts[index / run];
  comm.sum(std::span(counts));
  return counts;
}

std::vector<int> graph_parts(const Communicator& comm, Triplets<float> pattern) {
  const Team team(1);
  std::vector<int> owners(pattern.rows);
  const Csr<float> a = gather_to_root(comm, std::move(pattern), team);
  if (comm.is_root())
    owners = partition(rows_of(a), rows_of(transpose(rows_of(a), team)), comm.size(), team);
  comm.broadcast(std::as_writable_bytes(std::span(owners)));
  return owners;
}

}  // namespace

template <Scalar T>
std::pair<Layout, Exchange> choose_layout(const Communicator& comm, const Triplets<T>& entries,
                                          const mpi::LayoutOptions& options, const Team& team) {
  if (options.layout) return {*options.layout, options.exchange.value_or(Exchange::neighbours)};
  const Csr<T> whole = gather_to_root(comm, entries, team);
  Prediction best;
  if (comm.is_root()) {
    const int ranks = std::min(comm.size(), kMostPlannedRanks);
    std::vector ways = predict_products(
        whole, options.machine, {.min_ranks = ranks, .max_ranks = ranks, .threads = team.size()});
    if (options.exchange)
      std::erase_if(ways, [&](const Prediction& way) { return way.exchange != options.exchange; });
    if (!ways.empty()) best = best_of(ways);
  }
  best = comm.broadcast(best);
  return {best.layout, best.exchange};
}

template <Scalar T>
Placement place(const Communicator& comm, const Triplets<T>& entries, Layout layout) {
  const EntryCounts counts{
      .rows = entries.rows,
      .cols = entries.cols,
      .in_rows =
          [&](std::int64_t run) {
            return run_counts(comm, entries.rows, entries.row_indices, run);
          },
      .in_cols =
          [&](std::int64_t run) {
            return run_counts(comm, entries.cols, entries.column_indices, run);
          },
      .parts =
          [&](int) {
            return graph_parts(
                comm, {entries.rows, entries.cols, entries.row_indices, entries.column_indices,
                       Buffer<float>(entries.values.size(), 0)});
          }};
  return placement_for(layout, counts, comm.size());
}

TREADLE_INSTANTIATE_FUNCTION(choose_layout);
TREADLE_INSTANTIATE_FUNCTION(place);

}  // namespace treadle::detail
