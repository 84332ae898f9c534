// How much more memory this process may take.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace treadle::detail {

/// The number that follows the word `key` in a file.
std::optional<std::int64_t> number_after(std::string_view key, const std::filesystem::path& path);

/// The bytes that the control group at `folder`, of either version, has left. Cached files count
/// as free, since they give way.
std::optional<std::int64_t> memory_left_in_group(const std::filesystem::path& folder);

/// The bytes that `ulimit -v` and `ulimit -d` leave, which count pages that are never touched too.
std::int64_t address_space_left();

/// The least that RAM, `ulimit` and the container leave, in bytes.
std::int64_t available_memory();

}  // namespace treadle::detail
