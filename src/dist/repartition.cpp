#include "dist/repartition.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "comm/gather.hpp"
#include "dist/cells.hpp"
#include "dist/numbering.hpp"
#include "dist/redistribute.hpp"
#include "dist/tuning.hpp"
#include "sparse/ordering/graph_orders.hpp"
#include "sparse/ordering/locality.hpp"

namespace treadle::detail {
namespace {

/// How the entries lie on the ranks.
struct EntrySpread {
  EntrySpread(const Pattern& a, const IndexMap& columns) {
    const Communicator& comm = columns.comm();
    const auto is_ghost = [&](std::int32_t j) { return j >= a.rows; };
    entries = static_cast<double>(comm.total(a.nonzeros()));
    cut = static_cast<double>(
        comm.total(std::count_if(a.columns, a.columns + a.nonzeros(), is_ghost)));
    fullest = comm.max(static_cast<double>(a.nonzeros()));
    neighbours = std::min(tuning::kMostNeighbours,
                          comm.max(static_cast<double>(columns.halo().owners.size())));
  }

  /// The most ranks on which the work of a product would still outweigh its messages.
  int ranks_that_pay(int most) const {
    const double messages = tuning::kCyclesPerMessage * std::max(1.0, neighbours);
    return static_cast<int>(
        std::clamp<double>(tuning::kCyclesPerEntry * entries / messages, 1, most));
  }

  bool cuts_too_much(double rows_a_rank) const {
    return cut > entries * std::max(tuning::kLeastPoorCut,
                                    tuning::kPoorCutFaces / std::cbrt(rows_a_rank));
  }

  double entries;
  double cut;
  double fullest;
  double neighbours;
};

/// Of so many parts. They are spread out, so that they have the memory of all nodes of the machine.
std::int64_t rank_of_part(std::int64_t part, int parts, const Communicator& comm) {
  return part * comm.size() / parts;
}

/// The global index of the first unknown of each row's node.
Buffer<std::int64_t> leading_rows(const IndexMap& map, const NodeLayout& layout) {
  Buffer<std::int64_t> leaders(map.owned());
  for (std::int64_t i = 0; i < map.owned(); ++i)
    leaders[i] = map.partition().to_global(layout.row(layout.node_of(map.to_natural(i)), 0));
  return leaders;
}

bool has_whole_nodes(const IndexMap& map, const NodeLayout& layout,
                     std::span<const std::int64_t> leaders) {
  bool is_whole = map.owned() % layout.block == 0;
  for (std::int64_t i = 0; is_whole && layout.block > 1 && i < map.owned(); ++i) {
    const int unknown = layout.unknown_of(map.to_natural(i));
    is_whole = unknown == i % layout.block && leaders[i] == map.to_global(i - unknown);
  }
  return map.comm().all(is_whole);
}

/// On the root: the entries of each cell on the diagonal, and beside it those between two cells,
/// both ways round.
Csr<double> graph_of_cells(const Pattern& a, const IndexMap& columns, const GrownCells& cells,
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
  Buffer<Destination> destinations;  ///< of this rank's cells, or of its rows
  double cut;                        ///< the entries between parts
};

/// Cells are in breadth-first order on their ranks.
Moves plan_cells(const Csr<double>& on_root, const IndexMap& cells, int parts) {
  const Rows<double> graph = rows_of(on_root);
  const std::vector<int> part = partition_by_weights(graph, parts);
  const Buffer<std::int32_t> order = breadth_first_order(graph, {graph.rows});
  Buffer<Destination> all(graph.rows);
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

/// For each row, its cell's part and then its place from the middle of the cell outwards.
Moves plan_rows(const Pattern& a, const IndexMap& columns, int block,
                std::span<const std::int64_t> leaders, int parts, const Team& team) {
  const std::int64_t size =
      std::clamp<std::int64_t>(columns.global_size() / (tuning::kLeastCellsPerRank * parts), 1,
                               tuning::kNodesPerCell * block);
  GrownCells cells = grow_cells(a, columns, size, team);
  if (block > 1) {
    cells.of_rows = values_at(columns, cells.of_rows.data(), leaders, team);
    cells.rounds = values_at(columns, cells.rounds.data(), leaders, team);
  }
  const Moves plan = plan_cells(graph_of_cells(a, columns, cells, team), cells.map, parts);
  Buffer<Destination> of_rows = values_at(cells.map, plan.destinations.data(), cells.of_rows, team);
  for (std::int64_t i = 0; i < a.rows; ++i) of_rows[i].run = of_rows[i].run << 8 | cells.rounds[i];
  return {std::move(of_rows), plan.cut};
}

}  // namespace

std::optional<Migration> gathering(const Pattern& a, const IndexMap& columns, int most_ranks,
                                   const Team& team) {
  const int count = columns.partition().ranks_with_rows();
  if (count <= 1) return std::nullopt;
  const int paying = EntrySpread(a, columns).ranks_that_pay(std::min(count, most_ranks));
  if (paying == count) return std::nullopt;
  const int parts = std::min(paying, count / 2);
  std::int64_t own = 0;  // among those that have rows
  for (int rank = 0; rank < columns.comm().rank(); ++rank)
    own += columns.partition().size(rank) > 0 ? 1 : 0;
  Buffer<Destination> destinations(a.rows);
  for (std::int64_t i = 0; i < a.rows; ++i)
    destinations[i] = {rank_of_part(own * parts / count, parts, columns.comm()), 0,
                       columns.to_global(i)};
  return Migration(columns, destinations, team);
}

std::optional<Migration> repartition(const Pattern& a, const IndexMap& columns,
                                     const NodeLayout& layout, const Team& team) {
  const Communicator& comm = columns.comm();
  const EntrySpread spread(a, columns);
  const int parts = spread.ranks_that_pay(comm.size());
  const Buffer<std::int64_t> leaders = leading_rows(columns, layout);
  const bool is_uneven = 2 * parts <= columns.partition().ranks_with_rows() ||
                         spread.fullest > tuning::kMostImbalance * spread.entries / parts;
  const bool is_poor = spread.cuts_too_much(static_cast<double>(columns.global_size()) / parts);
  const bool is_unordered = comm.any(is_scattered(a));

  Moves plan{Buffer<Destination>(a.rows, {}), 0};
  if (parts > 1 && (is_uneven || is_poor || is_unordered))
    plan = plan_rows(a, columns, layout.block, leaders, parts, team);
  const bool changes_ranks =
      is_uneven || (is_poor && plan.cut < tuning::kWorthwhileCut * spread.cut);
  if (!changes_ranks && !is_unordered && has_whole_nodes(columns, layout, leaders))
    return std::nullopt;

  for (std::int64_t i = 0; i < a.rows; ++i) {
    const std::int64_t row = columns.to_natural(i);
    Destination& to = plan.destinations[i];
    if (!changes_ranks) to.rank = columns.partition().owner(leaders[i]);
    to.place = layout.node_of(row) * layout.block + layout.unknown_of(row);
  }
  return Migration(columns, plan.destinations, team);
}

}  // namespace treadle::detail
