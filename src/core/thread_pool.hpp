// The threads behind Team and TaskGraph. Each thread that calls in has workers of its own.
//
// A job is only offered to them. The caller runs every block that nobody has claimed, so it never
// waits for a thread that has not begun one: a worker without a core costs it nothing.
#pragma once

#include <cstdint>

namespace treadle::detail::thread_pool {

inline constexpr int kMaxThreads = 4096;

struct Job {
  int threads;  ///< with the caller; from 2 to what `threads_at_hand` has returned
  std::int64_t blocks;
  /// Sleeping workers are woken for a brief job only if it closely follows another.
  bool is_brief = false;
};

using Call = void (*)(const void* work, std::int64_t block) noexcept;

/// Starts what workers are missing, and returns how many of the `wanted` threads may take the
/// caller's next job. That is 1 inside a block, inside an OpenMP region that may not nest, and in a
/// forked child.
int threads_at_hand(int wanted);

/// Returns when each block has run once. Thread k starts on the k-th contiguous share of them.
void run(const Job& job, const void* work, Call call);

/// `work(block)` must not throw.
template <class Work>
void run(const Job& job, const Work& work) {
  run(job, &work, [](const void* erased, std::int64_t block) noexcept {
    (*static_cast<const Work*>(erased))(block);
  });
}

/// From inside a block, gives its job one more, whose number is -1.
void add_block() noexcept;

}  // namespace treadle::detail::thread_pool
