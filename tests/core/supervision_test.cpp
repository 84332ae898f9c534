#include "core/supervision.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>
#include <thread>

#include "core/task_graph.hpp"
#include "support/threads.hpp"

namespace treadle::detail {
namespace {

TEST(Supervision, LimitsOlderTeamsWhileItLives) {
  const test::PretendedProcessors processors(4);
  const Team team(4);
  for (const int limit : {1, 3, 9}) {
    const Supervision supervision(limit, [] {});
    EXPECT_EQ(test::threads_that_run(team), std::min(limit, 4));
  }
  EXPECT_EQ(test::threads_that_run(team), 4);
}

TEST(Supervision, EndsATaskGraphBetweenTasks) {
  for (const int limit : {1, 2}) {
    // Only this thread looks in, so the others wait in their first task until it has.
    std::atomic<bool> looked = false;
    std::atomic<int> done = 0;
    const Supervision supervision(limit, [&] {
      looked = true;
      throw std::range_error("interrupted");
    });
    TaskGraph graph;
    for (int i = 0; i < 2; ++i) {
      graph.add(1, {}, [&] {
        while (!looked) std::this_thread::yield();
        ++done;
      });
    }
    EXPECT_THROW(graph.run(Team(2)), std::range_error);
    EXPECT_LT(done, limit);
  }
}

}  // namespace
}  // namespace treadle::detail
