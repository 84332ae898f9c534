#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <vector>

namespace treadle::detail {

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) {
  return (a + b - 1) / b;
}

/// Runs numbered blocks of work on threads, each block once and in no promised order.
///
/// Callers cut blocks by problem size alone, so results do not depend on the number of threads.
/// If blocks throw, the exception of the lowest one reaches the caller. The caller may end up
/// running them all, so no block may wait for another to begin.
class Team {
 public:
  /// Zero threads means as many as this process may use.
  explicit Team(int threads = 0);

  int size() const { return size_; }

  /// No more threads than there are processors.
  Team one_a_processor() const;

  /// The part of this team worth waking for a job of about `cycles` on one core.
  Team sized_for(std::int64_t cycles) const;

  /// Calls `work(block)` for each block in [0, blocks). Each thread starts on its own contiguous
  /// share, so repeated calls find their data in its cache, and then helps the others.
  template <class Work>
  void for_each(std::int64_t blocks, const Work& work) const {
    if (size_ == 1 || blocks <= 1) {
      for (std::int64_t block = 0; block < blocks; ++block) work(block);
      return;
    }
    run(blocks, &work,
        [](const void* erased, std::int64_t block) { (*static_cast<const Work*>(erased))(block); });
  }

  /// The same for blocks of very different cost: each thread takes the next that is left.
  template <class Work>
  void as_they_come(std::int64_t blocks, const Work& work) const {
    std::atomic<std::int64_t> taken = 0;
    for_each(std::min<std::int64_t>(size_, blocks), [&](std::int64_t) {
      for (std::int64_t block = taken++; block < blocks; block = taken++) work(block);
    });
  }

  /// Calls `work(begin, end)` for consecutive ranges of `grain` indices that cover [0, size).
  template <class Work>
  void for_ranges(std::int64_t size, std::int64_t grain, const Work& work) const {
    for_each(ceil_div(size, grain),
             [&](std::int64_t block) { work(block * grain, std::min(size, (block + 1) * grain)); });
  }

  /// The sum of `work(block)` over [0, blocks), added in block order.
  template <class Work, class Sum = std::invoke_result_t<Work, std::int64_t>>
  Sum sum(std::int64_t blocks, const Work& work) const {
    if (size_ == 1) {
      Sum total{};
      for (std::int64_t block = 0; block < blocks; ++block) total = total + work(block);
      return total;
    }
    std::vector<Sum> partial(static_cast<std::size_t>(blocks));
    for_each(blocks, [&](std::int64_t block) { partial.data()[block] = work(block); });
    return std::accumulate(partial.begin(), partial.end(), Sum{});
  }

  /// The sum of `work(begin, end)` over the ranges of `for_ranges`, added in order.
  template <class Work>
  auto sum_ranges(std::int64_t size, std::int64_t grain, const Work& work) const {
    return sum(ceil_div(size, grain), [&](std::int64_t block) {
      return work(block * grain, std::min(size, (block + 1) * grain));
    });
  }

  /// Whether `test(block)` holds for every block. After a failure, other blocks may be left out.
  template <class Test>
  bool all_of(std::int64_t blocks, const Test& test) const {
    std::atomic<bool> holds = true;
    for_each(blocks, [&](std::int64_t block) {
      if (holds && !test(block)) holds = false;
    });
    return holds;
  }

 private:
  void run(std::int64_t blocks, const void* work, void (*call)(const void*, std::int64_t)) const;

  int size_;
  bool is_brief_ = false;  // over before a sleeping thread could wake
};

}  // namespace treadle::detail
