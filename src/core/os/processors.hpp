// How many processors this process may keep busy.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace treadle::detail {

/// The CPU quota, in whole processors, of the control group at `folder`, of either version.
std::optional<std::int64_t> cpu_quota(const std::filesystem::path& folder);

/// Those of this process's cpuset, or a container's quota if that is less.
int node_processors();

/// The affinity mask, less what a container's quota and the other ranks of this node leave.
int usable_processors();

// For tests. While the first is not 0 it replaces `usable_processors` and the default number of
// threads, and the second records the most threads that one parallel loop has had blocks for.
inline std::atomic<int> pretended_processors;
inline std::atomic<int> widest_team;

void record_team(int threads);

}  // namespace treadle::detail
