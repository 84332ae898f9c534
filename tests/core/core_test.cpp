#include <gmock/gmock.h>
#include <omp.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <numeric>

#include <treadle/core/buffer.hpp>
#include <treadle/core/error.hpp>
#include <treadle/core/team.hpp>
#include <treadle/core/threads.hpp>

#include "core/os/control_groups.hpp"
#include "core/os/memory.hpp"
#include "core/os/processors.hpp"
#include "core/pool.hpp"
#include "support/threads.hpp"

namespace treadle::detail {
namespace {

std::int64_t sum_below(std::int64_t n, const Team& team) {
  return team.sum(n, [](std::int64_t block) { return block; });
}

TEST(Team, RunsEachBlockOnce) {
  for (const int threads : {1, 2, 3, 7}) {
    for (const int blocks : {0, 1, 5, 1000}) {
      std::vector<std::atomic<int>> runs(blocks);
      Team(threads).for_each(blocks, [&](std::int64_t block) { ++runs[block]; });
      EXPECT_EQ(std::count(runs.begin(), runs.end(), 1), blocks);
    }
  }
}

TEST(Team, UsesTheThreadsAskedFor) {
  std::vector<int> ran_on(3);
  Team(3).for_each(3, [&](std::int64_t block) { ran_on[block] = omp_get_thread_num(); });
  EXPECT_THAT(ran_on, ::testing::ElementsAre(0, 1, 2));
}

TEST(Team, KeepsSmallWorkOnTheCallingThread) {
  EXPECT_EQ(Team(7).sized_for(100).size(), 1);
}

TEST(Team, OutnumbersTheProcessorsOnlyForLongWork) {
  const test::PretendedProcessors processors(3);
  EXPECT_EQ(Team().size(), 3);
  EXPECT_EQ(Team(7).sized_for(1'000'000).size(), 3);
  EXPECT_EQ(Team(7).sized_for(1'000'000'000).size(), 7);
}

TEST(Team, CountsOnlyThreadsWithABlockAsHavingRun) {
  test::on_threads(3, [] { sum_below(3, Team(7)); });
}

TEST(Team, SumsWithTheSameBitsOnAnyTeam) {
  const auto term = [](std::int64_t block) { return 1 / static_cast<double>(1 + block); };
  test::same_bits_on_any_team([&](int threads) {
    return std::vector{Team(threads).sum(20, term), Team(threads).sum(1000, term)};
  });
}

TEST(Team, ThrowsWhatTheLowestFailingBlockThrew) {
  const auto fail = [](std::int64_t block) {
    if (block % 100 == 42) throw Error(std::to_string(block));
  };
  for (const int threads : {1, 2, 7}) {
    EXPECT_THAT([&] { Team(threads).for_each(1000, fail); },
                ::testing::ThrowsMessage<Error>(::testing::StrEq("42")));
  }
}

TEST(Team, WorksInsideTheCallersParallelRegion) {
  std::vector<std::int64_t> sums(2);
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 2; ++i) sums[i] = sum_below(1000, Team(3));
  EXPECT_THAT(sums, ::testing::Each(499'500));
}

TEST(Team, WorksInAForkedChild) {
  EXPECT_EQ(sum_below(1000, Team(2)), 499'500);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);  // ends a hang
    _exit(sum_below(1000, Team(2)) == 499'500 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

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

TEST(Memory, AControlGroupHasItsLimitLeftLessWhatItCannotGiveBack) {
  const auto folder = std::filesystem::path(testing::TempDir()) / "treadle-memory-group";
  create_directories(folder);
  std::ofstream(folder / "memory.max") << "max\n";
  EXPECT_EQ(memory_left_in_group(folder), std::nullopt);
  std::ofstream(folder / "memory.max") << "1000\n";
  std::ofstream(folder / "memory.stat") << "anon 300\nfile 650\n";
  EXPECT_EQ(memory_left_in_group(folder), 700);
  remove(folder / "memory.max");
  std::ofstream(folder / "memory.limit_in_bytes") << "2000\n";
  std::ofstream(folder / "memory.stat") << "cache 900\nrss 100\ntotal_rss 400\n";
  EXPECT_EQ(memory_left_in_group(folder), 1600);
  remove_all(folder);
}

TEST(Buffer, StartsOnACacheLineAndCopiesDeeply) {
  for (const std::int64_t size : {1, 1000, 1'000'000}) {
    Buffer<double> buffer(size, 2.0);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(buffer.data()) % 64, 0);
    const Buffer<double> copy = buffer;
    buffer[size - 1] = 3;
    EXPECT_EQ(copy[size - 1], 2);
  }
  EXPECT_THROW(Buffer<double>(INT64_MAX), std::bad_alloc);
}

TEST(Pool, LendsSeparateArraysAndReusesThem) {
  const Pool<int> pool;
  const int* first = nullptr;
  {
    auto one = pool.borrow(10);
    auto other = pool.borrow(10);
    first = one.data();
    EXPECT_NE(first, other.data());
  }
  EXPECT_EQ(pool.borrow(5).data(), first);
}

TEST(Buffer, CopiesAndConvertsOnThreads) {
  std::vector<int> values(200'001);
  std::iota(values.begin(), values.end(), -5);
  EXPECT_TRUE(std::ranges::equal(Buffer<double>(std::span(values), {.threads = 3}), values));
}

TEST(ReserveThreads, TakesOnlyThoseThatFitUnderALimit) {
  if (address_space_is_limited()) GTEST_SKIP();
  EXPECT_EQ(reserve_threads({.threads = 7}), 7);
  const pid_t child = fork();
  if (child == 0) {
    const auto room = static_cast<rlim_t>(
        number_after("VmSize:", "/proc/self/status").value_or(0) * 1024 + (300 << 20));
    const rlimit limit{room, room};
    setrlimit(RLIMIT_AS, &limit);
    _exit(reserve_threads({.threads = 7}));
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 2);
}

}  // namespace
}  // namespace treadle::detail
