// Runs work on 1, 3 and 7 threads whatever the machine has, and checks that it did.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <set>
#include <source_location>
#include <span>
#include <thread>
#include <vector>

#include <treadle/core/team.hpp>

#include "core/os/processors.hpp"

namespace treadle::test {

inline constexpr std::array kThreadCounts{1, 3, 7};

/// While it lives the process has `count` processors, which is also the default number of threads.
class PretendedProcessors {
 public:
  explicit PretendedProcessors(int count) : outer_(detail::pretended_processors.exchange(count)) {}
  PretendedProcessors(const PretendedProcessors&) = delete;
  PretendedProcessors& operator=(const PretendedProcessors&) = delete;
  ~PretendedProcessors() { detail::pretended_processors = outer_; }

 private:
  int outer_;
};

/// How many threads take part in a loop. With pretended processors, all that may do so do.
inline int threads_that_run(const detail::Team& team) {
  std::vector<std::thread::id> ran_on(100);
  team.for_each(100, [&](std::int64_t block) { ran_on[block] = std::this_thread::get_id(); });
  return static_cast<int>(std::set(ran_on.begin(), ran_on.end()).size());
}

/// Runs `work` with that many processors, and expects that a parallel loop gave a block to each.
/// Any one loop satisfies this, so a call may be nested in another to single out a later phase.
template <class Work>
void on_threads(int threads, const Work& work,
                std::source_location caller = std::source_location::current()) {
  const testing::ScopedTrace trace(caller.file_name(), static_cast<int>(caller.line()),
                                   testing::Message() << "on " << threads << " threads");
  const PretendedProcessors processors(threads);
  detail::widest_team = 1;
  work();
  EXPECT_EQ(detail::widest_team, threads) << "the work ran on another number of threads";
}

/// Expects `work(threads)` to return a vector with the same bytes on each of kThreadCounts.
template <class Work>
auto same_bits_on_any_team(const Work& work,
                           std::source_location caller = std::source_location::current()) {
  decltype(work(1)) serial;
  for (const int threads : kThreadCounts) {
    const auto compare = [&] {
      const auto found = work(threads);
      if (threads == 1) serial = found;
      const std::size_t bytes = std::span(found).size_bytes();
      ASSERT_TRUE(found.size() == serial.size() && bytes > 0);
      EXPECT_EQ(std::memcmp(found.data(), serial.data(), bytes), 0) << "the bits differ";
    };
    on_threads(threads, compare, caller);
  }
  return serial;
}

}  // namespace treadle::test
