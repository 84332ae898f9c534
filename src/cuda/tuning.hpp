// The tuning constants of SpMV on a GPU.
#pragma once

#include <cstdint>

namespace treadle::detail::tuning {

// SELL or merge path.
/// With this many slots an entry, SELL moves about the bytes of CSR.
inline constexpr double kGpuSellMaxPadding = 1.25;
/// SELL gives a row to one thread. While that takes one entry, the whole card takes this many, so a
/// row with more than nnz / this would finish last.
inline constexpr std::int64_t kGpuEntriesInParallel = 1 << 15;
/// A row of this length takes no longer than a kernel launch.
inline constexpr std::int64_t kGpuShortRow = 100;

/// A slice may straddle two kinds of row. With more diagonals than this for each entry of its
/// longest row, DIA would leave most lanes idle.
inline constexpr std::int64_t kGpuMaxDiagonalsPerEntry = 2;
/// The loads that a thread keeps in flight. More would cost registers, and so occupancy.
inline constexpr int kGpuSellUnroll = 4;
/// A thread's steps along the merge path. Odd, to avoid bank conflicts in shared memory.
inline constexpr int kGpuMergeSteps = 7;
/// Values that a host thread encodes at a time: tens of microseconds, which hides the scheduling.
inline constexpr std::int64_t kGpuEncodeGrain = 1 << 15;

}  // namespace treadle::detail::tuning
