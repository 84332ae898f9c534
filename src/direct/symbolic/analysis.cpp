#include "direct/symbolic/analysis.hpp"

#include <fmt/core.h>

#include "core/os/memory.hpp"
#include "core/scalar.hpp"
#include "direct/symbolic/structure.hpp"
#include "sparse/ordering/graph_orders.hpp"

namespace treadle::detail {
namespace {

// On large meshes METIS saves half the operations or more, and a few cores do this many in a cycle.
constexpr double kFlopsWorthACycleOfMetis = 20;
// Roughly the height of the column in which a typical entry lies. Below it, supernodes do not pay.
constexpr double kLeastSupernodalFlopsPerEntry = 16;

Analysis analysis_of(Graph graph, const Elimination& steps, CholeskyOrdering ordering) {
  const int size = graph.rows();
  Analysis found{std::move(graph), Buffer<int>(size), Buffer<int>(size), {},
                 ordering,         steps.entries,     steps.flops};
  if (steps.flops <= kLeastSupernodalFlopsPerEntry * static_cast<double>(steps.entries)) {
    found.form = find_columns(found.graph, steps, found.order);
  } else {
    found.form = find_supernodes(found.graph, steps, found.order);
  }
  for (int column = 0; column < size; ++column) found.places[found.order[column]] = column;
  return found;
}

template <Scalar T>
double bytes_of(const Columns& columns, const Team&) {
  const std::int64_t size = columns.parents.size();
  return static_cast<double>(columns.offsets[size]) * (sizeof(T) + sizeof(int)) +
         static_cast<double>(size) * (sizeof(Real<T>) + sizeof(T) + 3 * sizeof(int));
}

template <Scalar T>
double bytes_of(const Supernodes& supernodes, const Team& team) {
  // Each thread packs its operands, and keeps the place of every row in the supernode at hand.
  constexpr double kPackingBytes = 1.5e6;
  const double columns = supernodes.columns();
  const double workers = team.one_a_processor().size();
  return static_cast<double>(supernodes.values) * sizeof(T) + Structure::most_bytes(supernodes) +
         columns * (sizeof(Real<T>) + sizeof(T)) +
         workers * (kPackingBytes + (columns + supernodes.most_height) * sizeof(int));
}

bool dissection_pays(const Graph& graph, const Elimination& by_degree) {
  return by_degree.flops > kFlopsWorthACycleOfMetis * dissection_cycles(graph);
}

}  // namespace

Analysis analyse(Graph graph, CholeskyOrdering wanted) {
  if (wanted != CholeskyOrdering::metis) {
    const Elimination by_degree = eliminate(graph, minimum_degree(graph));
    return analyse(std::move(graph), by_degree, wanted);
  }
  if (const std::int64_t bytes = dissection_bytes(graph); !fits_in_memory(bytes)) {
    throw Error(fmt::format("METIS needs about {:.2f} MB, which are not at hand",
                            static_cast<double>(bytes) / 1e6));
  }
  const Elimination steps = eliminate(graph, nested_dissection(graph));
  return analysis_of(std::move(graph), steps, CholeskyOrdering::metis);
}

Analysis analyse(Graph graph, const Elimination& by_degree, CholeskyOrdering wanted) {
  using enum CholeskyOrdering;
  const bool compares =
      wanted == least_fill || (wanted == automatic && dissection_pays(graph, by_degree));
  if (compares && fits_in_memory(dissection_bytes(graph))) {
    const Elimination by_dissection = eliminate(graph, nested_dissection(graph));
    if (by_dissection.entries < by_degree.entries) {
      return analysis_of(std::move(graph), by_dissection, metis);
    }
  }
  return analysis_of(std::move(graph), by_degree, amd);
}

template <Scalar T>
CholeskyCost Analysis::cost(const Team& team) const {
  constexpr double kMostBytes = 0x1p62;
  const double bytes =
      std::visit([&](const auto& shape) { return bytes_of<T>(shape, team); }, form);
  return {.entries = entries,
          .operations = (kIsComplex<T> ? 4 : 1) * real_flops,
          .bytes = static_cast<std::int64_t>(std::min(bytes, kMostBytes)),
          .ordering = ordering};
}

template <Scalar T>
Analysis squeezed(Analysis analysis, std::optional<std::int64_t> max_memory, const Team& team) {
  constexpr double kMostShrinkage = 3;
  const auto bytes = static_cast<double>(analysis.cost<T>(team).bytes);
  const double room = room_for(bytes, max_memory);
  if (analysis.ordering != CholeskyOrdering::amd || bytes <= room ||
      bytes > kMostShrinkage * room) {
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
  throw Error(fmt::format("the factor does not fit: it has {}, and {:.2f} MB are at hand",
                          in_words(cost), room / 1e6));
}

#define TREADLE_INSTANTIATE(T)                                \
  template CholeskyCost Analysis::cost<T>(const Team&) const; \
  template Analysis squeezed<T>(Analysis, std::optional<std::int64_t>, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
