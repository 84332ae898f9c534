// Which unknowns of a square matrix belong to one point of a mesh.
#pragma once

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

struct NodeLayout {
  std::int64_t nodes = 0;
  int block = 1;              ///< the unknowns of a node
  bool by_component = false;  ///< x x x y y y, and not x y x y x y

  std::int64_t row(std::int64_t node, int unknown) const {
    return by_component ? unknown * nodes + node : node * block + unknown;
  }
  std::int32_t node_of(std::int32_t row) const {
    if (block == 1) return row;
    return by_component ? row % static_cast<std::int32_t>(nodes) : row / block;
  }
};

/// The size, up to 6, of the consecutive blocks that the entries fill, or 1 if they fill none.
int block_size_of(const Pattern& a);

/// The same, or else blocks whose unknowns are stored by component.
NodeLayout find_nodes(const Pattern& a);

/// For a known number of unknowns a node, the layout whose blocks are fuller.
NodeLayout find_nodes(const Pattern& a, int block);

}  // namespace treadle::detail
