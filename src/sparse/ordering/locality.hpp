// Renumbering, so that rows which are coupled lie near each other in memory.
#pragma once

#include "sparse/csr/node_layout.hpp"

namespace treadle::detail {

/// Whether runs of rows use little of the cache lines that they read, as in a mesher's numbering.
bool is_scattered(const Pattern& a);

/// The rows node by node, with the nodes in breadth-first order (Cuthill and McKee, without their
/// sorting by degree).
Buffer<std::int32_t> breadth_first_order(const Pattern& a, const NodeLayout& layout);

/// Whether many entries lack a mirror image, as with upwinding.
bool is_one_way(const Pattern& a);

/// Each row after those that it depends on, as far as loops allow: the postorder of a depth-first
/// search.
Buffer<std::int32_t> downwind_order(const Pattern& a);

/// The square matrix whose row and column k are `order[k]` of `a`.
template <Scalar T>
Csr<T> renumbered(const Rows<T>& a, std::span<const std::int32_t> order, const Team& team);

}  // namespace treadle::detail
