#include "direct/symbolic/analysis.hpp"

#include <cmath>

#include "direct/tuning.hpp"
#include "sparse/ordering/dissection/dissection.hpp"
#include "sparse/ordering/graph_orders.hpp"

namespace treadle::detail {
namespace {

/// Whether the graph is large, and has about as many neighbours everywhere as a mesh does. Minimum
/// degree then takes about as long as dissection, and seldom wins.
bool is_like_a_mesh(const Graph& graph) {
  double nodes = 0;
  double sum = 0;
  double squares = 0;
  for (int node = 0; node < graph.nodes(); ++node) {
    const double degree = graph.degree(node);
    if (degree == 0 || degree * degree > graph.nodes()) continue;
    nodes += 1;
    sum += degree;
    squares += degree * degree;
  }
  return nodes >= tuning::kLeastMeshNodes && sum >= tuning::kLeastMeshDegree * nodes &&
         squares * nodes <= tuning::kMostMeshSkew * sum * sum;
}

}  // namespace

bool Analysis::is_very_sparse() const {
  return tree.flops <= tuning::kMinSupernodalFlopsPerEntry * static_cast<double>(tree.entries);
}

Analysis analyse(const Graph& graph, const OrderingOptions& options, const Team& team) {
  using enum CholeskyOrdering;
  const auto [wanted, flop_weight, budget] = options;
  const auto by = [&](CholeskyOrdering ordering) {
    return Analysis{
        eliminate(graph, ordering == amd ? minimum_degree(graph) : nested_dissection(graph, team),
                  team),
        ordering};
  };
  if (wanted == amd || wanted == metis) return by(wanted);
  const double cycles = dissection_cycles(graph);
  const bool dissects = wanted == automatic && cycles < budget && is_like_a_mesh(graph);
  Analysis first = by(dissects ? metis : amd);
  const double flops = flop_weight * first.tree.flops;
  const bool may_pay =
      flops > cycles * (dissects ? tuning::kFlopsPerAmdCycle : tuning::kFlopsPerDissectionCycle) &&
      cycles + tuning::kDissectedFlops * flops / tuning::kGemmFlopsPerCycle < budget;
  if (wanted == automatic && !may_pay) return first;
  Analysis second = by(dissects ? amd : metis);
  return std::move(second.tree.entries < first.tree.entries ? second : first);
}

double dense_length(double rows) {
  return std::max(16.0, 10 * std::sqrt(rows));  // as in AMD
}

}  // namespace treadle::detail
