// Who factors which front. It follows the size of the team, which changes no bit of the factors.
#pragma once

#include <array>
#include <vector>

#include "core/function_ref.hpp"
#include "direct/symbolic/supernodes.hpp"

namespace treadle::detail {

/// Consecutive supernodes that form whole subtrees: one thread's task.
struct Subtrees {
  int begin;
  int end;
  double cycles;
};

/// Threads first share out the subtrees, and then work together on each front above them.
struct Wave {
  std::vector<Subtrees> tasks;  ///< the longest first
  std::vector<int> upper;
};

/// One wave is usual. Another begins where the contributions that wait would outgrow the factor.
std::vector<Wave> plan_waves(const Supernodes& supernodes, int threads);

/// In entries, if nothing is delayed.
struct WorkSpace {
  /// A task keeps contributions on two stacks, by the parity of their depth, so that a front's
  /// children lie on top of the other stack.
  std::array<std::int64_t, 2> stacks{};
  std::int64_t task_front = 0;
  double peak = 0;  ///< of all threads
};

std::vector<bool> find_odd_depths(const Supernodes& supernodes);

struct FrontSizes {
  FunctionRef<std::int64_t(const Supernode&)> front;
  FunctionRef<std::int64_t(const Supernode&)> contribution;
};

WorkSpace work_space_for(const Supernodes& supernodes, std::span<const Wave> waves, int threads,
                         const FrontSizes& sizes);

}  // namespace treadle::detail
