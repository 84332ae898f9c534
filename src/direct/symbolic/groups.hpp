// Cuts the assembly tree into the tasks of a solve, independently of the thread count.
#pragma once

#include <vector>

#include "direct/symbolic/supernodes.hpp"

namespace treadle::detail {

/// One task: consecutive supernodes that form a forest, whose roots all have the same parent.
struct Group {
  int begin = 0;
  int end = 0;
  int parent = 0;  ///< a later group; for a root, the number of groups
  double cycles = 0;
  std::int64_t contribution_begin = 0;
  std::int64_t contribution_end = 0;
};

struct Groups {
  std::vector<Group> list;
  /// For each group in turn, sorted: the rows of its supernodes that lie beyond its own columns.
  std::vector<int> contribution_rows;

  std::span<const int> contribution_rows_of(const Group& group) const {
    return {contribution_rows.data() + group.contribution_begin,
            contribution_rows.data() + group.contribution_end};
  }
  int size() const { return static_cast<int>(list.size()); }
};

class AssemblyTree;

Groups find_groups(const AssemblyTree& tree);

}  // namespace treadle::detail
