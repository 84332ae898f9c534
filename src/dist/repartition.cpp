#include "dist/repartition.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "comm/gather.hpp"
#include "dist/cells.hpp"
#include "dist/entry_spread.hpp"
#include "dist/numbering.hpp"
#include "dist/redistribute.hpp"
#include "dist/tuning.hpp"
#include "sparse/ordering/graph_orders.hpp"
#include "sparse/ordering/locality.hpp"

namespace treadle::detail {
namespace {

EntrySpread spread_of(const Pattern& a, const IndexMap& columns) {
  const Communicator& comm = columns.comm();
  std::int64_t cut = 0;
  for (std::int64_t i = 0; i < a.rows; ++i)
    cut += a.offsets[i + 1] - first_ghost_entry(a, i, a.rows);
  return {static_cast<double>(comm.total(a.nonzeros())), static_cast<double>(comm.total(cut)),
          comm.max(static_cast<double>(a.nonzeros())),
          comm.max(static_cast<double>(columns.halo().owners.size()))};
}

/// Of so many parts. They are spread out, so that they have the memory of all nodes of the machine.
std::int64_t rank_of_part(std::int64_t part, int parts, const Communicator& comm) {
  return part * comm.size() / parts;
}

/// The global index of the first unknown of a row's node.
std::int64_t leading_row(const IndexMap& map, const NodeLayout& layout, std::int64_t i) {
  if (layout.block == 1) return map.to_global(i);
  return map.partition().to_global(layout.row(layout.node_of(map.to_natural(i)), 0));
}

Buffer<std::int64_t> leading_rows(const IndexMap& map, const NodeLayout& layout) {
  Buffer<std::int64_t> leaders(map.owned());
  for (std::int64_t i = 0; i < map.owned(); ++i) leaders[i] = leading_row(map, layout, i);
  return leaders;
}

bool has_whole_nodes(const IndexMap& map, const NodeLayout& layout) {
  bool is_whole = map.owned() % layout.block == 0;
  for (std::int64_t i = 0; is_whole && layout.block > 1 && i < map.owned(); ++i) {
    const int unknown = layout.unknown_of(map.to_natural(i));
    is_whole =
        unknown == i % layout.block && leading_row(map, layout, i) == map.to_global(i - unknown);
  }
  return map.comm().all(is_whole);
}

/// On the root: the entries of each cell on the diagonal, and beside it those between two cells,
/// both ways round.
Csr<double> graph_of_cells(const Pattern& a, const IndexMap& columns, const GraphCells& cells,
                           const Team& team) {
  Buffer<std::int64_t> held;
  const std::int64_t* const cell = columns.ghosted(cells.of_rows.data(), held);
  const auto for_terms = [&](const auto& add) {
    for (std::int64_t i = 0; i < a.rows; ++i) {
      add(cell[i], cell[i], 1 + a.length(i));
      for (const std::int32_t j : a.columns_of(i)) {
        if (cell[j] == cell[i]) continue;
        add(cell[i], cell[j], 1);
        add(cell[j], cell[i], 1);
      }
    }
  };
  std::int64_t terms = 0;
  for_terms([&](auto...) { ++terms; });
  const std::int64_t count = cells.map.global_size();
  check_indexable(count);
  Triplets<double> all{count, count, Buffer<std::int32_t>(terms), Buffer<std::int32_t>(terms),
                       Buffer<double>(terms)};
  for_terms([&](std::int64_t from, std::int64_t to, std::int64_t weight) {
    all.row_indices[--terms] = static_cast<std::int32_t>(from);
    all.column_indices[terms] = static_cast<std::int32_t>(to);
    all.values[terms] = static_cast<double>(weight);
  });
  // Summed here, and again by the owners of the cells, so that the root gets each edge once.
  all = triplets_of(rows_of(assemble(std::move(all), team)), team);
  const Grid by_rows(Layout::rows, columns.comm().size());
  return gather_to_root(distribute(std::move(all), cells.map, cells.map, by_rows, team), team);
}

struct Moves {
  Buffer<NewPlace> destinations;  ///< of this rank's cells, or of its rows
  double cut;                     ///< the entries between parts
};

/// Cells are in breadth-first order on their ranks.
Moves plan_cells(const Csr<double>& on_root, const IndexMap& cells, int parts) {
  const Rows<double> graph = rows_of(on_root);
  const std::vector<int> part = partition_by_weights(graph, parts);
  const Buffer<std::int32_t> order = breadth_first_order(graph, {graph.rows});
  Buffer<NewPlace> all(graph.rows);
  struct {
    double entries = 0;
  } cut;
  for (std::int64_t k = 0; k < graph.rows; ++k) {
    const std::int32_t i = order[k];
    all[i] = {rank_of_part(part[i], parts, cells.comm()), k, 0};
    for (auto at = graph.offsets[i]; at < graph.offsets[i + 1]; ++at)
      cut.entries += part[graph.columns[at]] != part[i] ? graph.values[at] / 2 : 0;
  }
  return {scatter_from_root(cells, all.data()), cells.comm().broadcast(cut).entries};
}

/// Runs of consecutive nodes with equal numbers of entries, unless those cut too much.
std::optional<Moves> plan_runs(const Pattern& a, const IndexMap& columns, int block,
                               std::span<const std::int64_t> leaders, int parts, const Team& team) {
  const Communicator& comm = columns.comm();
  const Partition weights = Partition::of_sizes(comm.all_gather(a.nonzeros() + a.rows));
  const double parts_a_weight = parts / static_cast<double>(weights.total());
  Buffer<int> own(a.rows);
  for (std::int64_t i = 0; i < a.rows; ++i) {
    const auto before = static_cast<double>(weights.begin(comm.rank()) + a.offsets[i] + i);
    own[i] = std::min(static_cast<int>(before * parts_a_weight), parts - 1);
  }
  if (block > 1) own = values_at(columns, own.data(), leaders, team);
  Buffer<int> held;
  const int* const part = columns.ghosted(own.data(), held);
  std::int64_t cut = 0;
  for (std::int64_t i = 0; i < a.rows; ++i)
    cut += std::ranges::count_if(a.columns_of(i), [&](auto j) { return part[j] != part[i]; });
  const EntrySpread spread{static_cast<double>(weights.total() - columns.global_size()),
                           static_cast<double>(comm.total(cut)), 0, 0};
  if (spread.cuts_too_much(static_cast<double>(columns.global_size()) / parts)) return std::nullopt;
  Moves plan{Buffer<NewPlace>(a.rows), spread.cut};
  for (std::int64_t i = 0; i < a.rows; ++i)
    plan.destinations[i] = {rank_of_part(part[i], parts, comm), 0, 0};
  return plan;
}

/// For each row, its cell's part and then its place from the middle of the cell outwards.
Moves plan_rows(const Pattern& a, const IndexMap& columns, int block,
                std::span<const std::int64_t> leaders, int parts, const Team& team) {
  const std::int64_t size =
      std::clamp<std::int64_t>(columns.global_size() / (tuning::kLeastCellsPerRank * parts), 1,
                               tuning::kNodesPerCell * block);
  GraphCells cells = grow_cells(a, columns, size, team);
  if (block > 1) {
    cells.of_rows = values_at(columns, cells.of_rows.data(), leaders, team);
    cells.rounds = values_at(columns, cells.rounds.data(), leaders, team);
  }
  const Moves plan = plan_cells(graph_of_cells(a, columns, cells, team), cells.map, parts);
  Buffer<NewPlace> of_rows = values_at(cells.map, plan.destinations.data(), cells.of_rows, team);
  for (std::int64_t i = 0; i < a.rows; ++i) of_rows[i].run = of_rows[i].run << 8 | cells.rounds[i];
  return {std::move(of_rows), plan.cut};
}

}  // namespace

std::optional<Migration> gathering(const Pattern& a, const IndexMap& columns, int most_ranks,
                                   const Team& team) {
  const int count = columns.partition().ranks_with_rows();
  if (count <= 1) return std::nullopt;
  const int parts = spread_of(a, columns).ranks_to_gather_on(count, most_ranks);
  if (parts == count) return std::nullopt;
  std::int64_t own = 0;  // among those that have rows
  for (int rank = 0; rank < columns.comm().rank(); ++rank)
    own += columns.partition().size(rank) > 0 ? 1 : 0;
  Buffer<NewPlace> destinations(a.rows);
  for (std::int64_t i = 0; i < a.rows; ++i)
    destinations[i] = {rank_of_part(own * parts / count, parts, columns.comm()), 0,
                       columns.to_global(i)};
  return Migration(columns, destinations, team);
}

std::optional<Migration> repartition(const Pattern& a, const IndexMap& columns,
                                     const NodeLayout& layout, const Team& team) {
  const Communicator& comm = columns.comm();
  const EntrySpread spread = spread_of(a, columns);
  const int parts = spread.ranks_that_pay(comm.size());
  const bool is_uneven = 2 * parts <= columns.partition().ranks_with_rows() ||
                         spread.fullest > tuning::kMostImbalance * spread.entries / parts;
  const bool is_poor = spread.cuts_too_much(static_cast<double>(columns.global_size()) / parts);
  const bool is_unordered = comm.any(is_scattered(a));

  const bool may_stay = !is_uneven && !is_unordered && has_whole_nodes(columns, layout);
  if (may_stay && !is_poor) return std::nullopt;

  const Buffer<std::int64_t> leaders = leading_rows(columns, layout);
  Moves plan = [&]() -> Moves {
    if (parts == 1 || !(is_uneven || is_poor || is_unordered))
      return {Buffer<NewPlace>(a.rows, {}), 0};
    if (!is_poor && !is_unordered && !layout.by_component) {
      if (auto runs = plan_runs(a, columns, layout.block, leaders, parts, team))
        return std::move(*runs);
    }
    return plan_rows(a, columns, layout.block, leaders, parts, team);
  }();
  const bool changes_ranks =
      is_uneven || (is_poor && plan.cut < tuning::kWorthwhileCut * spread.cut);
  if (may_stay && !changes_ranks) return std::nullopt;

  for (std::int64_t i = 0; i < a.rows; ++i) {
    const std::int64_t row = columns.to_natural(i);
    NewPlace& to = plan.destinations[i];
    if (!changes_ranks) to.rank = columns.partition().owner(leaders[i]);
    if (!is_unordered) to.run = 0;  // the caller's order gives more regular aggregates
    to.place = layout.node_of(row) * layout.block + layout.unknown_of(row);
  }
  return Migration(columns, plan.destinations, team);
}

}  // namespace treadle::detail
