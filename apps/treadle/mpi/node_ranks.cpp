#include "mpi/node_ranks.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>

namespace treadle::cli {
namespace {

constexpr std::array<std::string_view, 11> kDaemons{
    "mpirun",  "mpiexec", "mpirun.openmpi",  "mpiexec.openmpi", "orterun",       "orted",
    "prterun", "prted",   "hydra_pmi_proxy", "slurmstepd",      "slurmstepd-wlm"};

struct Process {
  std::string name;
  char state = 0;
  pid_t parent = 0;
};

/// From "PID (NAME) STATE PARENT ...". Empty if there is no such process.
Process process_at(const std::filesystem::path& folder) {
  std::string line;
  std::getline(std::ifstream(folder / "stat"), line);
  const std::size_t open = line.find('(');
  const std::size_t close = line.rfind(')');
  if (open == std::string::npos || close == std::string::npos) return {};
  Process process{line.substr(open + 1, close - open - 1)};
  std::istringstream(line.substr(close + 1)) >> process.state >> process.parent;
  return process;
}

std::optional<pid_t> nearest_daemon() {
  for (pid_t id = getppid(); id > 0;) {
    const Process ancestor = process_at("/proc/" + std::to_string(id));
    if (std::ranges::count(kDaemons, ancestor.name) > 0) return id;
    id = ancestor.parent;
  }
  return std::nullopt;
}

}  // namespace

std::optional<int> living_node_ranks() {
  const std::optional<pid_t> daemon = nearest_daemon();
  if (!daemon) return std::nullopt;
  int count = 0;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry("/proc", failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const std::string id = entry->path().filename();
    if (id.find_first_not_of("0123456789") != std::string::npos) continue;
    const Process process = process_at(entry->path());
    if (process.parent == *daemon && process.state != 'Z') ++count;
  }
  return failure ? std::nullopt : std::optional(count);
}

}  // namespace treadle::cli
