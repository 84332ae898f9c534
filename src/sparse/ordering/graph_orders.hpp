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

/// The same for a symmetric matrix whose diagonal weighs the nodes, and whose other entries weigh
/// the edges. By recursive bisection, so that parts with near numbers lie near each other.
std::vector<int> partition_by_weights(const Rows<double>& graph, int parts);

}  // namespace treadle::detail
