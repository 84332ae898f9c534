// The tuning constants of the compiled scans. Those of the templates are in their public headers.
#pragma once

#include <cstddef>
#include <cstdint>

namespace treadle::detail::tuning {

/// The software prefetch distance: a page, since hardware prefetchers stop at a page's end.
inline constexpr std::size_t kScanBytesAhead = 4096;

// Scans along an axis.
/// On a shorter line, a SIMD kernel takes longer to start than a loop to finish.
inline constexpr std::int64_t kAxisMinKernelLength = 32;
/// With this many lines a thread, whole lines balance the load well enough.
inline constexpr std::int64_t kAxisLinesPerThread = 8;
/// A page or two of each row, which the prefetcher follows, while the totals stay in L1.
inline constexpr std::int64_t kAxisStripWidth = 1024;

// Scans by group.
/// How many elements ahead the total of a group, or the slot of a key, is fetched.
inline constexpr std::int64_t kGroupsAhead = 16;
/// A cache line or two of totals for each group.
inline constexpr std::int64_t kGroupStripWidth = 8;
/// Keys that a thread hashes at a time.
inline constexpr std::int64_t kHashGrain = 1 << 14;

// List ranking.
/// Nodes that a thread takes at a time, which hold some 250 sublists to interleave.
inline constexpr std::int64_t kListGrain = 1 << 15;
/// A prime, so that a list which strides through its array still meets splitters.
inline constexpr std::int64_t kSplitterSpacing = 127;
/// Each step along a list is a cache miss, so a thread keeps several in flight.
inline constexpr std::size_t kInterleavedWalks = 16;
/// A sort, a ranking and a scan, to decide whether threads pay.
inline constexpr std::int64_t kEulerTourCyclesPerNode = 20;

}  // namespace treadle::detail::tuning
