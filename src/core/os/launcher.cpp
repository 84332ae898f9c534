#include "core/os/launcher.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <ranges>
#include <string>

#include <treadle/core/threads.hpp>

#include "core/named.hpp"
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

int number_in(const char* name) {
  return leading_number(variable(name));
}

/// Whether this runs in the shell of `srun --pty` or `salloc`, whose other tasks have ended. A step
/// that is started from there inherits the variable, but has no terminal.
bool is_in_slurm_shell() {
  if (variable("SLURM_PTY_PORT").empty()) return false;
  const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
  if (terminal >= 0) close(terminal);
  return terminal >= 0;
}

Launch described_by(Launcher launcher, const char* ranks, const char* rank, int node_ranks) {
  const int count = std::max(number_in(ranks), 0);
  return {launcher, count, count > 0 ? number_in(rank) : 0, std::max(node_ranks, 1), ranks};
}

constexpr const char* kOpenMpiNodeRanks = "OMPI_COMM_WORLD_LOCAL_SIZE";
constexpr const char* kHydraNodeRanks = "MPI_LOCALNRANKS";

}  // namespace

NodeRanks ranks_on_this_node(const ProcessorSet& own) {
  const Launch launch = current_launch();
  const int count = launch.node_ranks;
  if (count == 1) return {};
  if (launch.launcher == Launcher::slurm) {
    const int granted = number_in("SLURM_CPUS_ON_NODE");
    return {count, granted > 0 ? std::optional(granted) : std::nullopt};
  }
  // Ranks that the launcher has not bound all have its mask.
  const std::optional<pid_t> launcher =
      launcher_that_set(launch.launcher == Launcher::hydra ? kHydraNodeRanks : kOpenMpiNodeRanks);
  if (launcher && own == affinity_of(*launcher)) return {count, static_cast<int>(own.count())};
  return {count};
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

// Slurm comes last: in a job, the others start their daemons as a step, and ranks inherit its
// variables. A batch script has SLURM_NTASKS and SLURM_PROCID, but none of a step's.
std::string_view treadle::name(Launcher launcher) {
  return detail::name_among("launcher", launcher, {"none", "open-mpi", "hydra", "slurm"});
}

treadle::Launch treadle::current_launch() {
  using namespace detail;
  if (const int here = number_in(kOpenMpiNodeRanks); here > 0)
    return described_by(Launcher::open_mpi, "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", here);
  if (const int here = number_in(kHydraNodeRanks); here > 0)
    return described_by(Launcher::hydra, "PMI_SIZE", "PMI_RANK", here);
  const std::string_view tasks = variable("SLURM_STEP_TASKS_PER_NODE");
  // A step of one task is how Slurm runs any program, and may have no means to start MPI.
  if (tasks.empty() || tasks == "1" || is_in_slurm_shell()) return {};
  return described_by(Launcher::slurm, "SLURM_STEP_NUM_TASKS", "SLURM_PROCID",
                      tasks_on_node(tasks, number_in("SLURM_NODEID")));
}
