#include "direct/symbolic/groups.hpp"

#include <algorithm>
#include <utility>

#include "direct/tuning.hpp"

namespace treadle::detail {
namespace {

/// The cycles to apply the updates to each supernode and to factor it.
std::vector<double> own_cycles(const Supernodes& supernodes, const RowStructure& structure) {
  std::vector<double> cycles(supernodes.size());
  const auto trapezoid = [](double rows, double cols, double depth) {
    return tuning::kSupernodeUpdateCycles +
           (rows - cols / 2) * cols *
               (tuning::kSupernodeEntryCycles + 2 * depth / tuning::kGemmFlopsPerCycle);
  };
  std::vector<int> ends(supernodes.size());  // of each source's rows not yet counted
  for (int s = 0; s < supernodes.size(); ++s) ends[s] = supernodes.list[s].below;
  for (int s = supernodes.size(); s-- > 0;) {
    const Supernode& node = supernodes.list[s];
    cycles[s] = trapezoid(node.height(), node.width, node.width / 2.0);
    for (const auto [source, begin] : structure.updates_of(s)) {
      const Supernode& from = supernodes.list[source];
      const int columns = std::exchange(ends[source], begin) - begin;
      cycles[s] += trapezoid(from.below - begin, columns, from.width);
    }
  }
  return cycles;
}

/// The rows of a supernode below its parent are also rows of that parent, so the union over the
/// roots of a group covers the whole group.
void list_contribution_rows(const Supernodes& supernodes, const RowStructure& structure,
                            Groups& groups) {
  std::vector<int>& rows = groups.contribution_rows;
  std::vector<int> last_groups(supernodes.columns(), -1);
  for (int g = 0; g < groups.size(); ++g) {
    Group& group = groups.list[g];
    group.contribution_begin = std::ssize(rows);
    for (int s = group.begin; s < group.end; ++s) {
      if (supernodes.list[s].parent < group.end) continue;
      for (const int row : structure.rows_below(supernodes.list[s])) {
        if (std::exchange(last_groups[row], g) != g) rows.push_back(row);
      }
    }
    std::ranges::sort(rows.begin() + group.contribution_begin, rows.end());
    group.contribution_end = std::ssize(rows);
  }
}

}  // namespace

Groups find_groups(const Supernodes& supernodes, const RowStructure& structure) {
  const int size = supernodes.size();
  const auto parent_of = [&](int s) { return supernodes.list[s].parent; };
  const std::vector<double> own = own_cycles(supernodes, structure);
  std::vector<double> subtrees(size + 1);
  for (int s = 0; s < size; ++s) subtrees[parent_of(s)] += subtrees[s] += own[s];
  Groups groups{.cycles = subtrees[size]};
  const double most = std::max(groups.cycles / tuning::kSupernodeGroups, tuning::kMinGroupCycles);

  // The units are the largest subtrees that fit a group, and the single supernodes above them.
  // Consecutive units that are siblings, or child and parent, share a group while it has room.
  std::vector<int> group_of(size + 1);  // set for the root of each unit
  for (int s = 0, begin = 0; s < size; ++s) {
    if (parent_of(s) < size && subtrees[parent_of(s)] <= most) continue;
    const double cycles = subtrees[s] <= most ? subtrees[s] : own[s];
    const bool merges = begin > 0 && groups.list.back().cycles + cycles <= most &&
                        (parent_of(begin - 1) == s || parent_of(begin - 1) == parent_of(s));
    if (!merges) groups.list.push_back({.begin = begin, .is_tiled = cycles > most});
    groups.list.back().cycles += cycles;
    groups.list.back().end = begin = s + 1;
    group_of[s] = groups.size() - 1;
  }
  group_of[size] = groups.size();
  for (Group& group : groups.list) group.parent = group_of[parent_of(group.end - 1)];
  list_contribution_rows(supernodes, structure, groups);
  return groups;
}

}  // namespace treadle::detail
