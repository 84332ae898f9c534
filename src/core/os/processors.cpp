#include "core/os/processors.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>

#include <treadle/core/team.hpp>

#include "core/os/affinity.hpp"
#include "core/os/control_groups.hpp"
#include "core/os/launcher.hpp"

namespace treadle::detail {
namespace {

int within_quota(const ProcessorSet& processors) {
  const auto count = static_cast<std::int64_t>(processors.count());
  return static_cast<int>(std::min(count, own_limit(cpu_quota).value_or(count)));
}

int count_usable() {
  const ProcessorSet own = own_affinity();
  const NodeRanks ranks = ranks_on_this_node(own);
  int usable = within_quota(own);
  if (ranks.count > 1) {
    const int shared = std::min(node_processors(), ranks.processors.value_or(INT32_MAX));
    usable = std::min(usable, shared / ranks.count);
  }
  return std::max(usable, 1);
}

}  // namespace

std::optional<std::int64_t> cpu_quota(const std::filesystem::path& folder) {
  std::int64_t quota = 0;
  std::int64_t period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return ceil_div(quota, period);
}

int node_processors() {
  const Unpinned unpinned;
  return within_quota(affinity_of(0));
}

int usable_processors() {
  if (const int pretended = pretended_processors; pretended != 0) return pretended;
  static const int count = count_usable();
  return count;
}

void record_team(int threads) {
  int widest = widest_team;
  while (widest < threads && !widest_team.compare_exchange_weak(widest, threads)) {
  }
}

}  // namespace treadle::detail
