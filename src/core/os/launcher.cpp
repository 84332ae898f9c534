#include "core/os/launcher.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <ranges>
#include <string>

#include "core/os/memory.hpp"

namespace treadle::detail {
namespace {

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): only reads
  return value != nullptr ? value : "";
}

/// The number that `text` starts with, or 0.
int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// The nearest ancestor that lacks the variable, since a rank may be started through a script. A
/// container may hide it.
std::optional<pid_t> launcher_that_set(const std::string& name) {
  for (pid_t process = getppid();;) {
    const std::filesystem::path folder = "/proc/" + std::to_string(process);
    std::ifstream environment(folder / "environ");
    if (!environment) return std::nullopt;
    std::string entry;
    while (std::getline(environment, entry, '\0') && !entry.starts_with(name + '=')) {
    }
    if (!environment) return process;
    process = static_cast<pid_t>(number_after("PPid:", folder / "status").value_or(0));
  }
}

}  // namespace

NodeRanks ranks_on_this_node(const ProcessorSet& own) {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}) {
    const int count = leading_number(variable(name));
    if (count == 1) return {};
    if (count < 1) continue;
    // Ranks that the launcher has not bound all have its mask.
    const std::optional<pid_t> launcher = launcher_that_set(name);
    if (launcher && own == affinity_of(*launcher)) return {count, static_cast<int>(own.count())};
    return {count};
  }
  if (!variable("SLURM_PTY_PORT").empty()) return {};  // the other tasks of a shell end at once
  NodeRanks ranks{tasks_on_node(variable("SLURM_STEP_TASKS_PER_NODE"),
                                leading_number(variable("SLURM_NODEID")))};
  if (const int granted = leading_number(variable("SLURM_CPUS_ON_NODE"));
      granted > 0 && ranks.count > 1)
    ranks.processors = granted;
  return ranks;
}

int tasks_on_node(std::string_view counts, int node) {
  for (const auto part : std::views::split(counts, ',')) {
    const std::string_view run(part.begin(), part.end());
    const std::size_t times = run.find('x');
    node -= times == std::string_view::npos ? 1 : leading_number(run.substr(times + 1));
    if (node < 0) return std::max(leading_number(run), 1);
  }
  return 1;
}

}  // namespace treadle::detail
