// A graph and ever coarser forms of it, for multilevel bisection.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <treadle/core/buffer.hpp>

namespace treadle::detail::dissection {

/// Where a bisection puts a node. No edge joins the two halves.
enum Side : std::uint8_t { kLeft, kRight, kSeparator };

struct Level {
  struct Node {
    int begin;  ///< of its neighbours, in `edges`
    int end;
    int weight;
    int parent;  ///< on the next coarser level
  };

  int size() const { return static_cast<int>(nodes.size()); }
  std::span<const int> neighbours(int v) const {
    return {edges.data() + nodes[v].begin, edges.data() + nodes[v].end};
  }

  Buffer<Node> nodes;
  Buffer<int> edges;  ///< from both ends, and perhaps with gaps
};

/// From the finest level to the coarsest. Nodes that are joined have one parent or joined parents,
/// so a separator of one level is also one of the levels below.
using Hierarchy = std::vector<Level>;

/// By heavy-edge matching.
Hierarchy coarsen(Level finest, const Team& team);

/// The hierarchy of the finest nodes that lie on one side, in their order. A coarse node keeps its
/// share of them, which costs a fraction of coarsening anew.
Hierarchy restrict_to(const Hierarchy& whole, std::span<const Side> sides, Side side);

/// Arbitrary, and the same in every run.
constexpr std::uint32_t scrambled(std::uint32_t value) {
  value = (value ^ (value >> 15)) * 0x2c1b3c6dU;
  value = (value ^ (value >> 12)) * 0x297a2d39U;
  return value ^ (value >> 15);
}

}  // namespace treadle::detail::dissection
