// How many processors this process may keep busy.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace treadle::detail {

/// The CPU quota, in whole processors, of the control group at `folder`, of either version.
std::optional<std::int64_t> cpu_quota(const std::filesystem::path& folder);

/// Those of the machine, or a container's quota if that is less.
int node_processors();

/// The affinity mask, less what a container's quota and the other MPI ranks of this node leave.
int usable_processors();

}  // namespace treadle::detail
