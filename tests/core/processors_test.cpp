#include "core/os/processors.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "core/os/control_groups.hpp"
#include "core/os/launcher.hpp"

namespace treadle::detail {
namespace {

TEST(Processors, TakeTheTightestQuotaOfAGroupAndItsParents) {
  const auto mount =
      std::filesystem::path(::testing::TempDir()) / ("groups" + std::to_string(getpid()));
  std::filesystem::create_directories(mount / "pod/box");
  EXPECT_EQ(tightest_limit(mount, "/pod/box", cpu_quota), std::nullopt);
  std::ofstream(mount / "pod/box/cpu.max") << "max 100000\n";
  std::ofstream(mount / "pod/cpu.max") << "250000 100000\n";
  EXPECT_EQ(tightest_limit(mount, "/pod/box", cpu_quota), 3);
  std::ofstream(mount / "cpu.cfs_quota_us") << "50000\n";
  std::ofstream(mount / "cpu.cfs_period_us") << "100000\n";
  EXPECT_EQ(tightest_limit(mount, "/pod/box", cpu_quota), 1);
  std::filesystem::remove_all(mount);
}

TEST(Launcher, ReadsSlurmsListOfTasksOnEachNode) {
  const std::vector expected{2, 2, 2, 16, 5, 5};
  for (int node = 0; node < std::ssize(expected); ++node) {
    EXPECT_EQ(tasks_on_node("2(x3),16,5(x12)", node), expected[node]);
  }
  EXPECT_EQ(tasks_on_node("", 0), 1);
  EXPECT_EQ(tasks_on_node("4", 1), 1);
}

/// What a rank with this mask and these variables makes of its node.
std::pair<int, std::optional<int>> seen_by(
    const ProcessorSet& mask, const std::vector<std::pair<const char*, const char*>>& variables) {
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads them
  for (const auto& [name, value] : variables) setenv(name, value, 1);
  const NodeRanks ranks = ranks_on_this_node(mask);
  for (const auto& [name, value] : variables) unsetenv(name);
  // NOLINTEND(concurrency-mt-unsafe)
  return {ranks.count, ranks.processors};
}

TEST(Launcher, UnboundRanksShareItsMask) {
  const ProcessorSet inherited = affinity_of(getppid());
  const auto bound = ProcessorSet().set(8000);
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}) {
    EXPECT_EQ(seen_by(inherited, {{name, "4"}}),
              std::pair(4, std::optional<int>(inherited.count())));
    EXPECT_EQ(seen_by(bound, {{name, "4"}}), std::pair(4, std::optional<int>()));
  }
}

TEST(Launcher, SlurmsTasksShareTheStepsProcessors) {
  const auto step = seen_by({}, {{"SLURM_STEP_TASKS_PER_NODE", "8(x2),4"},
                                 {"SLURM_NODEID", "2"},
                                 {"SLURM_CPUS_ON_NODE", "12"}});
  EXPECT_EQ(step, std::pair(4, std::optional(12)));
  // A batch script is no step, and has the whole job's.
  const auto script = seen_by({}, {{"SLURM_TASKS_PER_NODE", "8"}, {"SLURM_CPUS_ON_NODE", "8"}});
  EXPECT_EQ(script, std::pair(1, std::optional<int>()));
  // mpirun starts one daemon a node as a step.
  EXPECT_EQ(seen_by({}, {{"SLURM_STEP_TASKS_PER_NODE", "1(x2)"}, {"MPI_LOCALNRANKS", "3"}}).first,
            3);
}

}  // namespace
}  // namespace treadle::detail
