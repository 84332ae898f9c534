#include "core/os/processors.hpp"

#include <omp.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string_view>
#include <thread>

#include <treadle/core/team.hpp>

#include "core/os/control_groups.hpp"

namespace treadle::detail {
namespace {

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
  const int on_node =
      std::max(omp_get_num_procs(), static_cast<int>(std::thread::hardware_concurrency()));
  return std::min<std::int64_t>(on_node, own_limit(cpu_quota).value_or(on_node));
}

int usable_processors() {
  if (const int pretended = pretended_processors; pretended != 0) return pretended;
  static const int count =
      std::clamp(node_processors() / ranks_on_this_node(), 1, omp_get_num_procs());
  return count;
}

}  // namespace treadle::detail
