// How many processors this process may keep busy.
#pragma once

#include <filesystem>
#include <optional>

namespace treadle::detail {

/// The tightest CPU quota, in whole processors, from the control group `group` up to the root of
/// the hierarchy mounted at `mount`. Knows both versions of control groups.
std::optional<int> cpu_quota(const std::filesystem::path& mount, std::filesystem::path group);

/// The affinity mask, less what a container's quota and the other MPI ranks of this node leave.
int usable_processors();

}  // namespace treadle::detail
