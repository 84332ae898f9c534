#include "core/task_graph.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <stdexcept>

#include "support/threads.hpp"

namespace treadle::detail {
namespace {

TEST(TaskGraph, RunsEachTaskOnceAndAfterItsInputs) {
  for (const int threads : test::kThreadCounts) {
    constexpr int kTasks = 2000;
    std::mt19937 random(threads);
    std::vector<std::uint64_t> results(kTasks);
    std::vector<std::uint64_t> expected(kTasks);
    TaskGraph graph;
    graph.add(1, std::array{TaskGraph::kNone}, [&] { results[0] += 1; });
    expected[0] = 1;
    for (int id = 1; id < kTasks; ++id) {
      const std::array inputs{static_cast<int>(random() % id), static_cast<int>(random() % id)};
      graph.add(static_cast<double>(random() % 100), inputs,
                [=, &results] { results[id] += 3 * results[inputs[0]] + results[inputs[1]]; });
      expected[id] = 3 * expected[inputs[0]] + expected[inputs[1]];
    }
    test::on_threads(threads, [&] { graph.run(Team(threads)); });
    EXPECT_EQ(results, expected);
  }
}

TEST(TaskGraph, PassesOnTheEarliestFailureAndSparesItsFollowers) {
  for (const int threads : test::kThreadCounts) {
    TaskGraph graph;
    bool followed = false;
    const TaskGraph::Id first = graph.add(1, {}, [] { throw std::range_error("first"); });
    graph.add(1, std::array{first}, [&] { followed = true; });
    graph.add(1e9, {}, [] { throw std::logic_error("started sooner"); });
    test::on_threads(threads, [&] { EXPECT_THROW(graph.run(Team(threads)), std::range_error); });
    EXPECT_FALSE(followed);
  }
}

}  // namespace
}  // namespace treadle::detail
