#include "sparse/ordering/graph_orders.hpp"

#include <amd.h>
#include <metis.h>

#include <algorithm>
#include <new>
#include <numeric>

#include "sparse/ordering/metis_lock.hpp"
#include "sparse/tuning.hpp"

static_assert(std::is_same_v<idx_t, int>, "METIS must be built with 32-bit indices");

namespace treadle::detail {

// amd_order would check the graph and form A + A', which takes a third as long as ordering it.
std::vector<int> minimum_degree(const Graph& graph) {
  std::vector<int> order(graph.nodes());
  std::iota(order.begin(), order.end(), 0);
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

std::vector<int> partition(const Pattern& a, const Pattern& transposed, int parts,
                           const Team& team) {
  const Graph graph = Graph::of_sum(a, transposed, team);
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
    for (const int row : graph.rows_of(node)) of_rows[row] = of_nodes[node];
  }
  return of_rows;
}

std::vector<int> partition_by_weights(const Rows<double>& graph, int parts) {
  auto nodes = static_cast<int>(graph.rows);
  std::vector<int> of_nodes(nodes);
  if (parts == 1 || nodes / parts < tuning::kMetisMinNodesPerPart) {
    for (std::int64_t i = 0; i < nodes; ++i) of_nodes[i] = static_cast<int>(i * parts / nodes);
    return of_nodes;
  }
  // METIS adds them up in 32 bits.
  const double unit =
      std::max(1.0, std::reduce(graph.values, graph.values + graph.nonzeros()) / 0x1p29);
  double of_all = 0;
  for (int i = 0; i < nodes; ++i) of_all += value_at(graph, i, i);
  const auto whole = [=](double weight) { return 1 + static_cast<int>(weight / unit); };
  std::vector<int> offsets{0};
  std::vector<int> edges;
  std::vector<int> edge_weights;
  std::vector<int> weights(nodes);
  for (int i = 0; i < nodes; ++i) {
    weights[i] = whole(std::min(value_at(graph, i, i), of_all / (4 * parts)));
    for (auto k = graph.offsets[i]; k < graph.offsets[i + 1]; ++k) {
      if (graph.columns[k] == i) continue;
      edges.push_back(graph.columns[k]);
      edge_weights.push_back(whole(graph.values[k]));
    }
    offsets.push_back(static_cast<int>(edges.size()));
  }
  int constraints = 1;
  int cut = 0;
  const MetisLock lock;
  const int status = METIS_PartGraphRecursive(&nodes, &constraints, offsets.data(), edges.data(),
                                              weights.data(), nullptr, edge_weights.data(), &parts,
                                              nullptr, nullptr, nullptr, &cut, of_nodes.data());
  if (status != METIS_OK) throw std::bad_alloc();
  return of_nodes;
}

}  // namespace treadle::detail
