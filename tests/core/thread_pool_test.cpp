#include "core/thread_pool.hpp"

#include <gtest/gtest.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <numeric>
#include <random>
#include <set>
#include <thread>
#include <vector>

#include <treadle/scan/scan.hpp>

#include "core/task_graph.hpp"
#include "support/threads.hpp"

namespace treadle::detail {
namespace {

/// While it lives, this thread's first worker is held in a signal handler, as if it had no core.
class StalledWorker {
 public:
  StalledWorker() {
    const test::PretendedProcessors processors(2);
    pthread_t worker{};
    Team(2).for_each(2, [&, caller = pthread_self()](std::int64_t) {
      if (pthread_self() != caller) worker = pthread_self();
    });
    struct sigaction hold{};
    hold.sa_handler = [](int) {
      for (is_held_ = true; is_held_;) sched_yield();
    };
    sigaction(SIGUSR1, &hold, &before_);
    pthread_kill(worker, SIGUSR1);
    while (!is_held_) std::this_thread::yield();
  }
  StalledWorker(const StalledWorker&) = delete;
  StalledWorker& operator=(const StalledWorker&) = delete;
  ~StalledWorker() {
    is_held_ = false;
    sigaction(SIGUSR1, &before_, nullptr);
  }

 private:
  static inline std::atomic<bool> is_held_;
  struct sigaction before_{};
};

TEST(ThreadPool, ALoopAScanAndATaskGraphEndWithoutAStalledWorker) {
  const StalledWorker stalled;
  for (const int threads : {2, 3}) {
    EXPECT_EQ(Team(threads).sum(100, [](std::int64_t) { return 1; }), 100);

    std::vector<std::int64_t> ones(1 << 18, 1);
    inclusive_scan(ones, ones, Sum{}, {.threads = threads});
    EXPECT_EQ(ones.back(), std::ssize(ones));

    TaskGraph graph;
    std::atomic<int> done = 0;
    const std::array root{graph.add(1, {}, [] {})};
    for (int leaf = 0; leaf < 20; ++leaf) graph.add(1, root, [&] { ++done; });
    graph.run(Team(threads));
    EXPECT_EQ(done, 20);
  }
}

TEST(ThreadPool, WakesASleeperForABlockThatIsAdded) {
  std::atomic<int> begun = 0;
  thread_pool::run({thread_pool::threads_at_hand(3), 1}, [&](std::int64_t block) {
    if (block == 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      thread_pool::add_block();
      thread_pool::add_block();
    }
    for (++begun; begun < 3;) std::this_thread::yield();
  });
  EXPECT_EQ(begun, 3);
}

/// Jobs of any width follow each other at once or after a pause, so workers are late, and asleep.
void run_random_jobs(unsigned seed) {
  std::minstd_rand random(seed);
  for (int job = 0; job < 3000; ++job) {
    const int threads = thread_pool::threads_at_hand(2 + static_cast<int>(random() % 7));
    std::vector<std::thread::id> ran_on(random() % 40);
    std::vector<int> runs(ran_on.size());
    const std::size_t slow = random() % 100;
    thread_pool::run({threads, std::ssize(runs), random() % 2 == 0}, [&](std::size_t block) {
      if (block == slow) std::this_thread::yield();
      ++runs[block];
      ran_on[block] = std::this_thread::get_id();
    });
    ASSERT_EQ(std::ranges::count(runs, 1), std::ssize(runs));
    ASSERT_LE(std::set(ran_on.begin(), ran_on.end()).size(), threads);
    if (random() % 50 == 0) std::this_thread::sleep_for(std::chrono::microseconds(random() % 400));
  }
}

TEST(ThreadPool, RunsEachBlockOnceForSeveralCallersAtOnce) {
  const std::jthread other(run_random_jobs, 1);
  run_random_jobs(2);
}

TEST(ThreadPool, ServesADestructorThatRunsAfterItsThreadsWorkersAreGone) {
  struct Late {
    ~Late() {
      *sum = Team(2).sum(10, [](std::int64_t) { return 1; });
    }
    int* sum;
  };
  int sum = 0;
  std::jthread([&] {
    thread_local const Late late{&sum};
    Team(2).for_each(2, [](std::int64_t) {});
  }).join();
  EXPECT_EQ(sum, 10);
}

}  // namespace
}  // namespace treadle::detail
