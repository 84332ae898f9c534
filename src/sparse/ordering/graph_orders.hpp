// Minimum degree and graph partitioning, by libraries. An order lists the nodes as they are
// eliminated.
#pragma once

#include <vector>

#include "sparse/ordering/graph.hpp"

namespace treadle::detail {

/// Approximate minimum degree, by AMD.
std::vector<int> minimum_degree(const Graph& graph);

/// The part of each row, by METIS's k-way partitioning of A + A': balanced entries, small edge cut.
std::vector<int> partition(const Pattern& a, const Pattern& transposed, int parts,
                           const Team& team);

}  // namespace treadle::detail
