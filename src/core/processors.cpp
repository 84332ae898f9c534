#include "core/processors.hpp"

#include <omp.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>
#include <string_view>
#include <thread>

#include <treadle/core/team.hpp>

namespace treadle::detail {
namespace {

std::optional<int> quota_of(const std::filesystem::path& folder) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(ceil_div(quota, period));
}

std::optional<int> own_quota() {
  // Lines read "ID:CONTROLLERS:PATH"; version 2 leaves the controllers out.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto first = line.find(':');
    const auto second = line.find(':', first + 1);
    const std::string controllers = line.substr(first + 1, second - first - 1);
    const auto mount = std::filesystem::path("/sys/fs/cgroup") / controllers;
    if (const auto quota = cpu_quota(mount, line.substr(second + 1))) return quota;
  }
  return std::nullopt;
}

int ranks_on_this_node() {
  int ranks = 1;
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}) {
    if (const char* value = std::getenv(name)) {  // NOLINT(concurrency-mt-unsafe): only reads
      const std::string_view text = value;
      std::from_chars(text.data(), text.data() + text.size(), ranks);
    }
  }
  return std::max(ranks, 1);
}

}  // namespace

std::optional<int> cpu_quota(const std::filesystem::path& mount, std::filesystem::path group) {
  std::optional<int> tightest;
  for (group = group.relative_path();; group = group.parent_path()) {
    if (const auto quota = quota_of(mount / group)) {
      tightest = std::min(*quota, tightest.value_or(*quota));
    }
    if (group.empty()) return tightest;
  }
}

int usable_processors() {
  static const int count = [] {
    const int in_mask = omp_get_num_procs();
    const int on_node = std::max(in_mask, static_cast<int>(std::thread::hardware_concurrency()));
    const int granted = std::min(on_node, own_quota().value_or(on_node));
    return std::clamp(granted / ranks_on_this_node(), 1, in_mask);
  }();
  return count;
}

}  // namespace treadle::detail
