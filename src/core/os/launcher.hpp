// What mpirun, mpiexec or srun has told this process of the ranks that share its node.
#pragma once

#include <optional>
#include <string_view>

#include "core/os/affinity.hpp"

namespace treadle::detail {

struct NodeRanks {
  int count = 1;
  /// How many processors they have between them, if the launcher has set a limit.
  std::optional<int> processors;
};

/// `own` is this rank's affinity mask.
NodeRanks ranks_on_this_node(const ProcessorSet& own);

/// From a list such as Slurm's "2(x3),1", which has 2 on each of the first three nodes, and then 1.
int tasks_on_node(std::string_view counts, int node);

}  // namespace treadle::detail
