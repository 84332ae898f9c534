// Linked lists and trees, whose nodes are numbered from 0 and whose links are arrays of numbers.
#pragma once

#include <cstdint>
#include <vector>

#include <treadle/core/indices.hpp>
#include <treadle/scan/options.hpp>

namespace treadle {

/// The position of each node in its list, from 0 at the head. `next` is -1 for a last node, and may
/// hold any number of lists. A cycle, or two links to one node, throws Error.
std::vector<std::int64_t> rank_list(Indices next, ThreadOptions options = {});

/// For each node of a forest. Roots, and the children of a node, are visited in rising order.
struct EulerTour {
  std::vector<std::int64_t> depth;         ///< 0 for a root
  std::vector<std::int64_t> subtree_size;  ///< the node itself included
  std::vector<std::int64_t> preorder;      ///< its position when parents come before children
  std::vector<std::int64_t> postorder;     ///< and when they come after
};

/// `parent` is -1 for a root. A cycle throws Error.
EulerTour euler_tour(Indices parent, ThreadOptions options = {});

}  // namespace treadle
