// The limits of a container, which Linux keeps in a tree of control groups.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace treadle::detail {

/// Reads one kind of limit from a group's folder.
using ReadLimit = std::optional<std::int64_t> (*)(const std::filesystem::path& folder);

/// The least limit from `group` up to the root of the hierarchy mounted at `mount`.
std::optional<std::int64_t> tightest_limit(const std::filesystem::path& mount,
                                           std::filesystem::path group, ReadLimit read);

/// The same for the groups of this process.
std::optional<std::int64_t> own_limit(ReadLimit read);

}  // namespace treadle::detail
