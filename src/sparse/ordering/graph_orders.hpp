// Fill-reducing orderings and graph partitioning. An order lists the nodes as they are eliminated.
#pragma once

#include <vector>

#include "sparse/ordering/graph.hpp"

namespace treadle::detail {

/// Approximate minimum degree, by AMD.
std::vector<int> minimum_degree(const Graph& graph);

/// Nested dissection, by METIS.
std::vector<int> nested_dissection(const Graph& graph);

/// The part of each row, by METIS's k-way partitioning of A + A': balanced entries, small edge cut.
std::vector<int> partition(const Pattern& a, const Pattern& transposed, int parts,
                           const Team& team);

/// Roughly how long `nested_dissection` takes.
double dissection_cycles(const Graph& graph);

/// The memory that `nested_dissection` needs. Short of it, METIS prints and gives up.
std::int64_t dissection_bytes(const Graph& graph);

}  // namespace treadle::detail
