// The numbers behind the planner's choices. Sizes count iterations, and suit 8-byte elements.
#pragma once

#include <cstdint>

namespace treadle::loops::tuning {

/// Statement instances that repay starting threads, which takes a few microseconds.
inline constexpr std::int64_t kWorkForThreads = 32768;
/// A nest with fewer keeps its original loops: even a pragma that starts no threads costs 0.5 us.
inline constexpr std::int64_t kWorkForNewLoops = 16384;
/// The same with wavefronts, which pay only once there are many tiles.
inline constexpr std::int64_t kWorkForWavefronts = 500000;

/// Of a scan: enough to share out evenly among the threads of a large machine.
inline constexpr std::int64_t kScanBlocks = 256;
/// Of a loop whose iterations are uneven: few enough that dealing them out costs little.
inline constexpr std::int64_t kChunks = 256;
/// With fewer, an outermost loop leaves the threads to those inside it.
inline constexpr std::int64_t kFewestIterations = 8;
/// Statement instances that repay the check of one row pointer, which one thread does.
inline constexpr std::int64_t kWorkForARow = 32;
/// An inspection that repeats most of a loop, and without its vector lanes, takes twice its time.
inline constexpr int kThreadsForACostlyInspection = 4;
/// Of neighbouring loops that threads share out together, in case the outer ones are short.
inline constexpr int kMostCollapsedLoops = 3;
/// Bytes of a thread's copy of an array that one instance repays clearing and adding up.
inline constexpr std::int64_t kCopiedBytesForAnInstance = 4;

// What an innermost loop costs for each access, and for a recurrence.
inline constexpr int kContiguousCost = 1;
inline constexpr int kStridedCost = 10;    ///< a cache line an element, and no vectors
inline constexpr int kRecurrenceCost = 6;  ///< no vectors, but unrolling hides its latency
/// A step of up to this many elements still uses much of each cache line.
inline constexpr int kLongestNearStep = 4;

// Tiles. The innermost side is long, for vectors and the prefetcher; a tile fits a 512 KiB cache.
inline constexpr std::int64_t kTileSide = 32;
inline constexpr std::int64_t kInnerSide = 256;
/// With two loops little is used twice, so what counts is long runs of memory.
inline constexpr std::int64_t kStreamingSide = 512;
/// Of a vector loop whose tiles are also the work that threads share, so that there are enough.
inline constexpr std::int64_t kSunkSide = 64;
/// With more loops, as in a stencil in time and three dimensions, the innermost stay whole.
inline constexpr std::size_t kMostTiledLoops = 3;
inline constexpr std::int64_t kDeepTileSide = 8;

// Unroll and jam, within 16 vector registers.
inline constexpr int kAccumulatedCopies = 4;  ///< of a loop that sums into one element
inline constexpr int kSharingCopies = 2;      ///< of a further loop whose iterations share a load
inline constexpr int kIndependentChains = 4;  ///< that keep the adder busy despite a recurrence

/// Larger coefficients do not pay, and slow isl's search.
inline constexpr int kLargestSkew = 8;
inline constexpr int kLargestShift = 32;
/// For a larger cycle of statements the search takes seconds, so its outer loop stays as it is.
inline constexpr std::size_t kMostUnitsInASearch = 10;

}  // namespace treadle::loops::tuning
