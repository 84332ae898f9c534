// The tuning constants of threads.
#pragma once

#include <chrono>
#include <cstdint>

namespace treadle::detail::tuning {

/// Handing a job to threads that are awake costs a few thousand cycles, and more with each thread.
inline constexpr std::int64_t kHandOverCycles = 10'000;
inline constexpr std::int64_t kHandOverCyclesPerThread = 1'000;
/// A shorter job ends before a sleeping thread has woken.
inline constexpr std::int64_t kWakeCycles = 200'000;
/// Threads that share a processor sleep between jobs, and the scheduler is slow to wake them.
inline constexpr std::int64_t kOversubscribeCycles = 10'000'000;

/// An idle worker keeps its core for this long, which covers the gaps in a solver's iteration.
inline constexpr std::chrono::microseconds kWorkerSpin{5};
/// Until then it offers its core to any other thread between looks, and then it sleeps.
inline constexpr std::chrono::microseconds kWorkerYield{50};
/// The caller never yields, since it would lose a time slice to wait for a block of microseconds.
inline constexpr std::chrono::microseconds kCallerSpin{50};
/// Each thread wakes this many others. Each costs it a system call, and each level a wake-up.
inline constexpr int kWakeFanOut = 4;

}  // namespace treadle::detail::tuning
