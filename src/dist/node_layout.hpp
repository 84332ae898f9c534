// Which unknowns belong to one point of a mesh, for a square matrix on several ranks. Layouts are
// in the natural numbering, so a node may lie on more than one rank. All calls are collective.
#pragma once

#include "comm/index_map.hpp"
#include "sparse/csr/node_layout.hpp"

namespace treadle::detail {

/// As those for one process. `block` is 0 unless it is known.
NodeLayout find_nodes(const Pattern& a, const IndexMap& columns, int block = 0);

/// Whether the unknowns of each node in a sample have the same `key(local row)`.
bool nodes_agree(const IndexMap& map, const NodeLayout& layout,
                 FunctionRef<std::int64_t(std::int64_t)> key);

}  // namespace treadle::detail
