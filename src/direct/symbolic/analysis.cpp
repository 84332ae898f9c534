#include "direct/symbolic/analysis.hpp"

#include <fmt/core.h>

#include "core/failures.hpp"
#include "core/os/memory.hpp"
#include "core/scalar.hpp"
#include "direct/symbolic/row_structure.hpp"
#include "direct/tuning.hpp"
#include "sparse/ordering/graph_orders.hpp"

namespace treadle::detail {
namespace {

/// Expands the nodes of the compressed graph into columns, and fills `Analysis::order`.
SimplicialPattern simplicial_pattern(const Graph& graph, const Elimination& tree,
                                     std::span<int> order) {
  Buffer<int> firsts(graph.nodes() + 1);  // the first column of each tree node
  firsts[0] = 0;
  for (int j = 0; j < graph.nodes(); ++j) firsts[j + 1] = firsts[j] + graph.weight(tree.nodes[j]);

  SimplicialPattern columns{Buffer<int>(graph.rows()), Buffer<std::int64_t>(graph.rows() + 1)};
  columns.offsets[0] = 0;
  for (int j = 0; j < graph.nodes(); ++j) {
    for (int column = firsts[j]; column < firsts[j + 1]; ++column) {
      const int within = column - firsts[j];
      order[column] = graph.first_row(tree.nodes[j]) + within;
      columns.parents[column] = column + 1 < firsts[j + 1] ? column + 1 : firsts[tree.parents[j]];
      columns.offsets[column + 1] = columns.offsets[column] + tree.column_counts[j] - within - 1;
    }
  }
  return columns;
}

Analysis analysis_of(Graph graph, const Elimination& tree, CholeskyOrdering ordering) {
  const int size = graph.rows();
  Analysis found{std::move(graph), Buffer<int>(size), Buffer<int>(size), {},
                 ordering,         tree.entries,      tree.flops};
  if (tree.flops <= tuning::kMinSupernodalFlopsPerEntry * static_cast<double>(tree.entries)) {
    found.symbolic = simplicial_pattern(found.graph, tree, found.order);
  } else {
    found.symbolic = find_supernodes(found.graph, tree, found.order);
  }
  for (int column = 0; column < size; ++column) found.inverse_order[found.order[column]] = column;
  return found;
}

template <Scalar T>
double bytes_of(const SimplicialPattern& columns, const Team&) {
  const std::int64_t size = columns.parents.size();
  return static_cast<double>(columns.offsets[size]) * (sizeof(T) + sizeof(int)) +
         static_cast<double>(size) * (sizeof(Real<T>) + sizeof(T) + 3 * sizeof(int));
}

template <Scalar T>
double bytes_of(const Supernodes& supernodes, const Team& team) {
  // Each thread has the packing buffers of gemm and the index maps of LeftLooking.
  const double columns = supernodes.columns();
  const double workers = team.one_a_processor().size();
  return static_cast<double>(supernodes.values) * sizeof(T) + RowStructure::max_bytes(supernodes) +
         columns * (sizeof(Real<T>) + sizeof(T)) +
         workers * (tuning::kGemmPackingBytes + (columns + supernodes.max_height) * sizeof(int));
}

bool dissection_pays(const Graph& graph, const Elimination& by_amd) {
  return by_amd.flops > tuning::kFlopsPerMetisCycle * dissection_cycles(graph);
}

}  // namespace

Analysis analyse(Graph graph, CholeskyOrdering wanted) {
  if (wanted != CholeskyOrdering::metis) {
    const Elimination by_amd = eliminate(graph, minimum_degree(graph));
    return analyse(std::move(graph), by_amd, wanted);
  }
  if (const std::int64_t bytes = dissection_bytes(graph); !fits_in_memory(bytes)) {
    throw Declined(Declined::Cause::size,
                   fmt::format("METIS needs about {:.2f} MB, which are not at hand",
                               static_cast<double>(bytes) / 1e6));
  }
  const Elimination tree = eliminate(graph, nested_dissection(graph));
  return analysis_of(std::move(graph), tree, CholeskyOrdering::metis);
}

Analysis analyse(Graph graph, const Elimination& by_amd, CholeskyOrdering wanted) {
  using enum CholeskyOrdering;
  const bool compares =
      wanted == least_fill || (wanted == automatic && dissection_pays(graph, by_amd));
  if (compares && fits_in_memory(dissection_bytes(graph))) {
    const Elimination by_metis = eliminate(graph, nested_dissection(graph));
    if (by_metis.entries < by_amd.entries) {
      return analysis_of(std::move(graph), by_metis, metis);
    }
  }
  return analysis_of(std::move(graph), by_amd, amd);
}

template <Scalar T>
CholeskyCost Analysis::cost(const Team& team) const {
  constexpr double kMostBytes = 0x1p62;
  const double bytes =
      std::visit([&](const auto& shape) { return bytes_of<T>(shape, team); }, symbolic);
  return {.entries = entries,
          .operations = (kIsComplex<T> ? 4 : 1) * real_flops,
          .bytes = static_cast<std::int64_t>(std::min(bytes, kMostBytes)),
          .ordering = ordering};
}

template <Scalar T>
Analysis squeezed(Analysis analysis, std::optional<std::int64_t> max_memory, const Team& team) {
  const auto bytes = static_cast<double>(analysis.cost<T>(team).bytes);
  const double room = room_for(bytes, max_memory);
  if (analysis.ordering != CholeskyOrdering::amd || bytes <= room ||
      bytes > tuning::kMaxMetisFillGain * room) {
    return analysis;
  }
  return analyse(std::move(analysis.graph), CholeskyOrdering::least_fill);
}

std::string in_words(const CholeskyCost& cost) {
  return fmt::format("{} entries when ordered by {}, for {:.2g} operations and {:.2f} MB",
                     cost.entries, cost.ordering == CholeskyOrdering::amd ? "AMD" : "METIS",
                     cost.operations, static_cast<double>(cost.bytes) / 1e6);
}

void check_fit(const CholeskyCost& cost, std::optional<std::int64_t> max_memory) {
  const auto bytes = static_cast<double>(cost.bytes);
  const double room = room_for(bytes, max_memory);
  if (bytes <= room) return;
  throw Declined(Declined::Cause::size,
                 fmt::format("the factor does not fit: it has {}, and {:.2f} MB are at hand",
                             in_words(cost), room / 1e6));
}

TREADLE_INSTANTIATE_FUNCTION(squeezed);
#define TREADLE_INSTANTIATE(T) template CholeskyCost Analysis::cost<T>(const Team&) const;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
