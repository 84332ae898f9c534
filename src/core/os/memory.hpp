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

bool address_space_is_limited();

/// The least that RAM, `ulimit` and the container leave, in bytes. RAM and the container are
/// divided among `sharers` processes that are all about to take memory.
std::int64_t available_memory(int sharers = 1);

/// Asking the system what is left takes longer than a job of this size.
inline constexpr double kSurelyFits = 16e6;

/// What a job of `bytes` may take: the caller's `limit`, or else what is available.
double room_for(double bytes, std::optional<std::int64_t> limit = std::nullopt, int sharers = 1);

}  // namespace treadle::detail
