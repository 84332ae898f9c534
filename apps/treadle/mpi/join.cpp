#include "mpi/join.hpp"

#include <fmt/core.h>
#include <mpi.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <future>
#include <optional>
#include <string>

#include <treadle/core/error.hpp>

#include "commands/commands.hpp"
#include "mpi/node_ranks.hpp"
#include "output/console.hpp"

namespace treadle::cli {
namespace {

constexpr const char* kJoinVariable = "TREADLE_JOIN_SECONDS";
// Starting a large job takes longer.
constexpr double kJoinSeconds = 60;
constexpr double kJoinSecondsPerRank = 0.1;
constexpr std::chrono::milliseconds kBetweenLooks{500};
// A launcher starts ranks one by one, so too few prove nothing until their count stands still.
constexpr int kSteadyLooks = 6;

double join_seconds(const Launch& job) {
  const char* const text = std::getenv(kJoinVariable);
  if (text == nullptr) return kJoinSeconds + kJoinSecondsPerRank * job.ranks;
  char* end = nullptr;
  const double seconds = std::strtod(text, &end);
  if (*end == '\0' && seconds > 0) return seconds;
  throw Error(fmt::format("{} is '{}', but must be a positive number", kJoinVariable, text));
}

/// Why the other ranks will not come, or nothing once they have.
std::optional<std::string> watch(const Launch& job, double seconds,
                                 const std::future<void>& joined) {
  const Stopwatch waiting;
  std::optional<int> before;
  for (int steady = 0; joined.wait_for(kBetweenLooks) == std::future_status::timeout;) {
    const std::optional<int> living = living_node_ranks();
    steady = living == before ? steady + 1 : 0;
    before = living;
    if (living && *living < job.node_ranks && steady >= kSteadyLooks)
      return "another rank has ended without starting this command";
    if (waiting.seconds() >= seconds) {
      return fmt::format("not all ranks have started this command in {:g} s ({} sets that limit)",
                         seconds, kJoinVariable);
    }
  }
  return std::nullopt;
}

/// MPI_Init waits for all ranks, and has no limit of its own.
void init_or_exit(const Launch& job) {
  const double seconds = join_seconds(job);
  std::promise<void> joined;
  const auto watchdog = std::async(std::launch::async, [&, done = joined.get_future()] {
    const std::optional<std::string> cause = watch(job, seconds, done);
    if (!cause) return;
    tell(fmt::format("on rank {} of {}: {}; to run it on one rank alone, unset {}", job.rank,
                     job.ranks, *cause, job.ranks_variable));
    std::_Exit(static_cast<int>(Status::bad_input));
  });
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  joined.set_value();
  watchdog.wait();
}

/// Such as "Open MPI v4.1.4" or "MPICH Version: 4.0.2".
std::string mpi_library() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  std::string name;
  for (const char c : text) {
    if (c == '\0' || c == ',' || c == '\n') break;
    if (c != '\t' && c != ' ') {
      name += c;
    } else if (!name.ends_with(' ')) {
      name += ' ';
    }
  }
  return name;
}

[[noreturn]] void refuse_launcher(const Launch& job) {
  const char* launcher = job.launcher == Launcher::hydra ? "MPICH's mpiexec" : "Open MPI's mpirun";
  const char* remedy = "use the launcher of that MPI";
  if (job.launcher == Launcher::slurm) {
    launcher = "srun";
    remedy = "give srun --mpi=pmix for Open MPI or --mpi=pmi2 for MPICH";
  }
  throw Error(fmt::format(
      "{} started {} ranks, but treadle-mpi is built with {}, which does not connect them; {}, or "
      "to run a copy on each rank, unset {}",
      launcher, job.ranks, mpi_library(), remedy, job.ranks_variable));
}

}  // namespace

void join_job(const Launch& job) {
  // Each rank would start a daemon of its own, and those can fail before the cause is told.
  if (job.ranks > 1 && job.launcher == Launcher::hydra && mpi_library().starts_with("Open MPI"))
    refuse_launcher(job);
  init_or_exit(job);
  // An MPI that does not know the launcher makes each process a job of its own.
  int connected = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &connected);
  if (connected > 1 || job.ranks <= 1) return;
  MPI_Finalize();
  refuse_launcher(job);
}

}  // namespace treadle::cli
