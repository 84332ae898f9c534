#include "core/os/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "core/os/control_groups.hpp"

namespace treadle::detail {
namespace {

constexpr std::int64_t kKibibyte = 1024;
constexpr std::int64_t kUnlimited = std::numeric_limits<std::int64_t>::max();

std::int64_t ram_left() {
  if (const auto free = number_after("MemAvailable:", "/proc/meminfo")) return *free * kKibibyte;
  return std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
}

}  // namespace

std::optional<std::int64_t> number_after(std::string_view key, const std::filesystem::path& path) {
  std::ifstream file(path);
  std::int64_t number = 0;
  for (std::string word; file >> word;) {
    if (word == key && file >> number) return number;
  }
  return std::nullopt;
}

std::optional<std::int64_t> memory_left_in_group(const std::filesystem::path& folder) {
  for (const auto& [file, held] :
       {std::pair("memory.max", "anon"), std::pair("memory.limit_in_bytes", "total_rss")}) {
    if (std::int64_t limit = 0; std::ifstream(folder / file) >> limit) {
      return limit - number_after(held, folder / "memory.stat").value_or(0);
    }
  }
  return std::nullopt;
}

std::int64_t address_space_left() {
  std::int64_t left = kUnlimited;
  for (const auto& [resource, held] :
       {std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:")}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || !std::in_range<std::int64_t>(limit.rlim_cur)) continue;
    const std::int64_t used = number_after(held, "/proc/self/status").value_or(0) * kKibibyte;
    left = std::min(left, static_cast<std::int64_t>(limit.rlim_cur) - used);
  }
  return left;
}

bool address_space_is_limited() {
  return address_space_left() != kUnlimited;
}

std::int64_t available_memory(int sharers) {
  const std::int64_t in_container = own_limit(memory_left_in_group).value_or(kUnlimited);
  const std::int64_t share = std::min(ram_left(), in_container) / sharers;
  return std::max<std::int64_t>(0, std::min(share, address_space_left()));
}

double room_for(double bytes, std::optional<std::int64_t> limit, int sharers) {
  if (limit) return static_cast<double>(*limit);
  return bytes * sharers <= kSurelyFits ? HUGE_VAL : static_cast<double>(available_memory(sharers));
}

}  // namespace treadle::detail
