#include "core/os/control_groups.hpp"

#include <algorithm>
#include <fstream>
#include <string>

namespace treadle::detail {

std::optional<std::int64_t> tightest_limit(const std::filesystem::path& mount,
                                           std::filesystem::path group, ReadLimit read) {
  std::optional<std::int64_t> tightest;
  for (group = group.relative_path();; group = group.parent_path()) {
    if (const auto limit = read(mount / group)) {
      tightest = std::min(*limit, tightest.value_or(*limit));
    }
    if (group.empty()) return tightest;
  }
}

std::optional<std::int64_t> own_limit(ReadLimit read) {
  // Lines read "ID:CONTROLLERS:PATH"; version 2 leaves the controllers out.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto first = line.find(':');
    const auto second = line.find(':', first + 1);
    const std::string controllers = line.substr(first + 1, second - first - 1);
    const auto mount = std::filesystem::path("/sys/fs/cgroup") / controllers;
    if (const auto limit = tightest_limit(mount, line.substr(second + 1), read)) return limit;
  }
  return std::nullopt;
}

}  // namespace treadle::detail
