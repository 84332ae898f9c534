// Multilevel nested dissection, in the manner of METIS, but on threads and with no global state.
#pragma once

#include <vector>

#include "sparse/ordering/graph.hpp"

namespace treadle::detail {

/// The nodes as they are eliminated; the same on any team.
std::vector<int> nested_dissection(const Graph& graph, const Team& team);

/// Roughly how long that takes on one core.
double dissection_cycles(const Graph& graph);

}  // namespace treadle::detail
