#include "direct/symbolic/groups.hpp"

#include <algorithm>
#include <utility>

#include "direct/symbolic/assembly_tree.hpp"
#include "direct/tuning.hpp"

namespace treadle::detail {
namespace {

/// The rows of a supernode below its parent are also rows of that parent, so the union over the
/// roots of a group covers the whole group.
void list_contribution_rows(const AssemblyTree& tree, Groups& groups) {
  const Supernodes& supernodes = tree.supernodes;
  std::vector<int>& rows = groups.contribution_rows;
  std::vector<int> last_groups(tree.columns(), -1);
  for (int g = 0; g < groups.size(); ++g) {
    Group& group = groups.list[g];
    group.contribution_begin = std::ssize(rows);
    for (int s = group.begin; s < group.end; ++s) {
      if (supernodes.list[s].parent < group.end) continue;
      for (const int row : tree.rows_below(supernodes.list[s])) {
        if (std::exchange(last_groups[row], g) != g) rows.push_back(row);
      }
    }
    std::ranges::sort(rows.begin() + group.contribution_begin, rows.end());
    group.contribution_end = std::ssize(rows);
  }
}

}  // namespace

Groups find_groups(const AssemblyTree& tree) {
  const Supernodes& supernodes = tree.supernodes;
  const int size = supernodes.size();
  const auto parent_of = [&](int s) { return supernodes.list[s].parent; };
  const auto own = [&](int s) {
    const Supernode& node = supernodes.list[s];
    return tuning::kSolveCycles.of(static_cast<double>(node.entries() + node.below), node.width);
  };
  std::vector<double> subtrees(size + 1);
  for (int s = 0; s < size; ++s) subtrees[parent_of(s)] += subtrees[s] += own(s);
  Groups groups;
  const double most = std::max(subtrees[size] / tuning::kSupernodeGroups, tuning::kMinGroupCycles);

  // The units are the largest subtrees that fit a group, and the single supernodes above them.
  // Consecutive units that are siblings, or child and parent, share a group while it has room.
  std::vector<int> group_of(size + 1);  // set for the root of each unit
  for (int s = 0, begin = 0; s < size; ++s) {
    if (parent_of(s) < size && subtrees[parent_of(s)] <= most) continue;
    const double cycles = subtrees[s] <= most ? subtrees[s] : own(s);
    const bool merges = begin > 0 && groups.list.back().cycles + cycles <= most &&
                        (parent_of(begin - 1) == s || parent_of(begin - 1) == parent_of(s));
    if (!merges) groups.list.push_back({.begin = begin});
    groups.list.back().cycles += cycles;
    groups.list.back().end = begin = s + 1;
    group_of[s] = groups.size() - 1;
  }
  group_of[size] = groups.size();
  for (Group& group : groups.list) group.parent = group_of[parent_of(group.end - 1)];
  list_contribution_rows(tree, groups);
  return groups;
}

}  // namespace treadle::detail
