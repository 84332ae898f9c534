#include "sparse/ordering/graph_orders.hpp"

#include <amd.h>
#include <metis.h>

#include <algorithm>
#include <array>
#include <new>
#include <numeric>

#include "sparse/ordering/metis_lock.hpp"
#include "sparse/tuning.hpp"

static_assert(std::is_same_v<idx_t, int>, "METIS must be built with 32-bit indices");

namespace treadle::detail {
namespace {

int call_metis(const Graph& graph, std::vector<int>& order) {
  int nodes = graph.nodes();
  std::vector<int> weights(nodes < graph.rows() ? nodes : 0);
  for (int node = 0; node < std::ssize(weights); ++node) weights[node] = graph.weight(node);
  std::vector<int> places(nodes);
  std::array<int, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  // METIS's own graph compression would drop the weights.
  options[METIS_OPTION_COMPRESS] = weights.empty() ? 1 : 0;
  const MetisLock lock;
  return METIS_NodeND(
      &nodes, const_cast<int*>(graph.offsets().data()), const_cast<int*>(graph.edges().data()),
      weights.empty() ? nullptr : weights.data(), options.data(), order.data(), places.data());
}

Graph graph_of_sum(const Pattern& a, const Pattern& b, const Team& team) {
  std::vector<std::int64_t> offsets(a.rows + 1);
  Buffer<std::int32_t> columns(a.nonzeros() + b.nonzeros());
  for (std::int64_t i = 0; i < a.rows; ++i) {
    offsets[i + 1] =
        std::ranges::set_union(a.columns_of(i), b.columns_of(i), columns.begin() + offsets[i]).out -
        columns.begin();
  }
  return {{a.rows, a.cols, offsets.data(), columns.data()}, team};
}

std::vector<int> natural_order(const Graph& graph) {
  std::vector<int> order(graph.nodes());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

// amd_order would check the graph and form A + A', which takes a third as long as ordering it.
std::vector<int> minimum_degree(const Graph& graph) {
  std::vector<int> order = natural_order(graph);
  if (graph.edges().empty()) return order;
  const std::int64_t nodes = graph.nodes();
  const auto edges = static_cast<int>(graph.edges().size());
  Buffer<int> lists(edges + edges / 5 + nodes);
  Buffer<int> work(8 * nodes);
  const auto array = [&](int which) { return work.data() + which * nodes; };
  std::ranges::copy(graph.edges(), lists.begin());
  std::copy_n(graph.offsets().begin(), nodes, array(0));
  for (int node = 0; node < nodes; ++node) {
    array(1)[node] = static_cast<int>(graph.neighbours(node).size());
  }
  amd_2(graph.nodes(), array(0), lists.data(), array(1), static_cast<int>(lists.size()), edges,
        array(2), array(3), order.data(), array(4), array(5), array(6), array(7), nullptr, nullptr);
  return order;
}

std::vector<int> nested_dissection(const Graph& graph) {
  std::vector<int> order = natural_order(graph);
  if (graph.edges().empty()) return order;
  if (call_metis(graph, order) != METIS_OK) throw std::bad_alloc();
  return order;
}

std::vector<int> partition(const Pattern& a, const Pattern& transposed, int parts,
                           const Team& team) {
  const Graph graph = graph_of_sum(a, transposed, team);
  int nodes = graph.nodes();
  std::vector<int> of_rows(graph.rows());
  if (parts == 1 || nodes / parts < tuning::kMetisMinNodesPerPart || graph.edges().empty()) {
    for (std::int64_t i = 0; i < graph.rows(); ++i)
      of_rows[i] = static_cast<int>(i * parts / graph.rows());
    return of_rows;
  }
  std::vector<int> of_nodes(nodes);
  std::vector<int> weights(nodes);
  const int heaviest = std::max<int>(1, (std::ssize(graph.edges()) + nodes) / (4 * parts));
  for (int node = 0; node < nodes; ++node) {
    weights[node] = std::min(heaviest, 1 + static_cast<int>(graph.neighbours(node).size()));
  }
  int constraints = 1;
  int cut = 0;
  const MetisLock lock;
  const int status =
      METIS_PartGraphKway(&nodes, &constraints, const_cast<int*>(graph.offsets().data()),
                          const_cast<int*>(graph.edges().data()), weights.data(), nullptr, nullptr,
                          &parts, nullptr, nullptr, nullptr, &cut, of_nodes.data());
  if (status != METIS_OK) throw std::bad_alloc();
  for (int node = 0; node < nodes; ++node) {
    std::fill_n(of_rows.begin() + graph.first_row(node), graph.weight(node), of_nodes[node]);
  }
  return of_rows;
}

double dissection_cycles(const Graph& graph) {
  return tuning::kMetisCyclesPerEdge * static_cast<double>(graph.edges().size()) +
         tuning::kMetisCyclesPerNode * graph.nodes();
}

std::int64_t dissection_bytes(const Graph& graph) {
  return tuning::kMetisBytesPerEdge * std::ssize(graph.edges()) +
         tuning::kMetisBytesPerNode * graph.nodes();
}

}  // namespace treadle::detail
