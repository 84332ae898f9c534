#include "direct/multifrontal/schedule.hpp"

#include <algorithm>

#include "direct/tuning.hpp"

namespace treadle::detail {

std::vector<Wave> plan_waves(const Supernodes& supernodes, int threads) {
  const int size = supernodes.size();
  const std::vector<Supernode>& list = supernodes.list;
  std::vector<double> subtrees(size + 1);
  for (int s = 0; s < size; ++s) subtrees[list[s].parent] += subtrees[s] += list[s].cycles();
  const double most =
      std::max(supernodes.cycles / (tuning::kTasksPerThread * threads), tuning::kLeastTaskCycles);
  const double room = std::max(static_cast<double>(supernodes.entries), tuning::kFewWaitingEntries);

  std::vector<Wave> waves(1);
  double waiting = 0;
  for (int s = 0; s < size; ++s) {
    const Supernode& node = list[s];
    if (subtrees[s] > most) {
      waves.back().upper.push_back(s);
    } else if (node.parent == size || subtrees[node.parent] > most) {
      if (waiting > room) waves.emplace_back(), waiting = 0;
      waiting += 0.5 * node.below * node.below;
      std::vector<Subtrees>& tasks = waves.back().tasks;
      if (tasks.empty() || tasks.back().end < node.first_descendant ||
          tasks.back().cycles + subtrees[s] > most / 4) {
        tasks.push_back({node.first_descendant, 0, 0});
      }
      tasks.back().end = s + 1;
      tasks.back().cycles += subtrees[s];
    }
  }
  for (Wave& wave : waves) std::ranges::stable_sort(wave.tasks, std::greater(), &Subtrees::cycles);
  return waves;
}

std::vector<bool> find_odd_depths(const Supernodes& supernodes) {
  std::vector<bool> is_odd(supernodes.size() + 1);
  for (int s = supernodes.size(); s-- > 0;) is_odd[s] = !is_odd[supernodes.list[s].parent];
  return is_odd;
}

WorkSpace work_space_for(const Supernodes& supernodes, std::span<const Wave> waves, int threads,
                         const FrontSizes& sizes) {
  const std::vector<Supernode>& list = supernodes.list;
  const std::vector<bool> is_odd = find_odd_depths(supernodes);
  const auto of_children = [&](int s) {
    std::int64_t sum = 0;
    supernodes.for_children(s, [&](int child) { sum += sizes.contribution(list[child]); });
    return sum;
  };
  WorkSpace space;
  std::int64_t held = 0;  // by contributions that own their memory
  for (const Wave& wave : waves) {
    for (const Subtrees& task : wave.tasks) {
      std::array<std::int64_t, 2> tops{};
      for (int s = task.begin; s < task.end; ++s) {
        const int side = is_odd[s] ? 1 : 0;
        (list[s].parent < task.end ? tops[side] : held) += sizes.contribution(list[s]);
        tops[1 - side] -= of_children(s);
        space.stacks[side] = std::max(space.stacks[side], tops[side]);
        space.task_front = std::max(space.task_front, sizes.front(list[s]));
      }
    }
    const double workers = std::min<double>(threads, wave.tasks.size());
    space.peak = std::max(space.peak,
                          held + workers * (space.stacks[0] + space.stacks[1] + space.task_front));
    for (const int s : wave.upper) {
      held += sizes.contribution(list[s]);
      space.peak = std::max<double>(space.peak, held + sizes.front(list[s]));
      held -= of_children(s);
    }
  }
  return space;
}

}  // namespace treadle::detail
