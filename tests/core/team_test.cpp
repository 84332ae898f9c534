#include <treadle/core/team.hpp>

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <vector>

#include <treadle/core/error.hpp>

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
  const test::PretendedProcessors processors(7);
  for (const int threads : {7, 2, 3, 1}) EXPECT_EQ(test::threads_that_run(Team(threads)), threads);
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

TEST(Team, RoundsAsTheCallerDoesNow) {
  const auto thirds = [](int threads) {
    std::vector<double> found(7, 1);
    Team(threads).for_each(7, [&](std::int64_t block) { found[block] /= 3; });
    return found;
  };
  const double nearest = test::same_bits_on_any_team(thirds).front();
  std::fesetround(FE_UPWARD);
  const double above = test::same_bits_on_any_team(thirds).front();
  std::fesetround(FE_TONEAREST);
  EXPECT_GT(above, nearest);
}

TEST(Team, RunsALoopInsideABlockOnThatThread) {
  const test::PretendedProcessors processors(3);
  EXPECT_EQ(Team(3).sum(3, [](std::int64_t) { return test::threads_that_run(Team(3)); }), 3);
}

#ifndef __SANITIZE_THREAD__  // it cannot see how OpenMP synchronises
TEST(Team, StaysOnTheThreadsOfTheCallersOpenMpRegion) {
  const test::PretendedProcessors processors(3);
  std::vector<std::int64_t> sums(2);
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 2; ++i) sums[i] = sum_below(1000, Team(3)) * test::threads_that_run(Team(3));
  EXPECT_THAT(sums, ::testing::Each(499'500));
}
#endif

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

}  // namespace
}  // namespace treadle::detail
