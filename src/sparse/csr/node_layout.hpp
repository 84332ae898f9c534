// Which unknowns of a square matrix belong to one point of a mesh.
#pragma once

#include "core/function_ref.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

struct NodeLayout {
  std::int64_t nodes = 0;
  int block = 1;              ///< the unknowns of a node
  bool by_component = false;  ///< x x x y y y, and not x y x y x y

  std::int64_t row(std::int64_t node, int unknown) const {
    return by_component ? unknown * nodes + node : node * block + unknown;
  }
  template <class Index>
  Index node_of(Index row) const {
    if (block == 1) return row;
    return by_component ? row % static_cast<Index>(nodes) : row / block;
  }
  int unknown_of(std::int64_t row) const {
    return static_cast<int>(by_component ? row / nodes : row % block);
  }
};

/// How many nodes of a layout are sampled.
inline constexpr std::int64_t kSampledNodes = 128;

/// The share of the places in the blocks of a sample of nodes that have an entry.
using BlockFill = FunctionRef<double(const NodeLayout&)>;

/// The size, up to 6, of the consecutive blocks that the entries fill, or 1 if they fill none.
int block_size_of(const Pattern& a);

/// The same, or else blocks whose unknowns are stored by component.
NodeLayout find_nodes(const Pattern& a);
NodeLayout find_nodes(std::int64_t rows, BlockFill fill);

/// For a known number of unknowns a node, the layout whose blocks are fuller.
NodeLayout find_nodes(const Pattern& a, int block);
NodeLayout find_nodes(std::int64_t rows, int block, BlockFill fill);

}  // namespace treadle::detail
