// Cuts the tree of supernodes into the tasks of a factorisation and of a solve, by size alone.
#pragma once

#include <vector>

#include "direct/symbolic/structure.hpp"

namespace treadle::detail {

/// Consecutive supernodes, of which those whose parent is elsewhere all have the same one.
struct Group {
  int begin = 0;
  int end = 0;
  int parent = 0;  ///< a later group, or the number of groups
  double cycles = 0;
  bool is_heavy = false;  ///< a single supernode, too costly to leave to one thread
  std::int64_t outer_begin = 0;
  std::int64_t outer_end = 0;
};

struct Groups {
  std::vector<Group> list;
  double cycles = 0;
  std::vector<int>
      outer_rows;  ///< of each group in turn: the rows beyond it that it reaches, rising

  std::span<const int> outer_rows_of(const Group& group) const {
    return {outer_rows.data() + group.outer_begin, outer_rows.data() + group.outer_end};
  }
  int size() const { return static_cast<int>(list.size()); }
};

Groups find_groups(const Supernodes& supernodes, const Structure& structure);

}  // namespace treadle::detail
