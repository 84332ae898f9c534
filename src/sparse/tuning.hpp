// The tuning constants of SpMV and of the orderings. They are fixed, not measured at run time, so a
// matrix always gets the same format and the same bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace treadle::detail::tuning {

// SpMV's cycles on one core with its data in cache, fitted to timings of every format on some
// thirty matrices. They only have to rank the formats.
inline constexpr double kMispredictionCycles = 14;  ///< a loop whose trip count changes
inline constexpr double kXMissCycles = 12;          ///< a cache miss on x, with several in flight
inline constexpr double kDecodeCycles = 0.7;        ///< a dictionary look-up
inline constexpr double kCsrEntryCycles = 2;
inline constexpr double kComplexCsrEntryCycles = 4;
inline constexpr double kCsrRowCycles = 8;
inline constexpr double kSellEntryCycles = 1.3;
inline constexpr double kSellRowCycles = 2;
inline constexpr double kSellGroupCycles = 25;
inline constexpr double kSellRunEntryCycles = 0.45;
inline constexpr double kSellRunValueCycles = 0.1;
inline constexpr double kDiaSlotCycles = 0.3;
inline constexpr double kDiaMaskCycles = 3;
inline constexpr double kDiaTileCycles = 25;
inline constexpr double kBsrBlockCycles = 2;
inline constexpr double kBsrLoadCycles = 0.9;
inline constexpr double kSymmetricBsrBlockCycles = 0.8;
inline constexpr double kSymmetricBsrLoadCycles = 1.9;
inline constexpr double kBsrNodeCycles = 6;
inline constexpr double kBsrRowCycles = 4;
inline constexpr double kPanelEntryCycles = 3;
inline constexpr double kPanelElementCycles = 4;  ///< to permute an element of x, or of y
inline constexpr double kClusterPairCycles = 4;
inline constexpr double kClusterSingleCycles = 1.8;
inline constexpr double kComplexClusterFactor = 1.5;
inline constexpr double kClusterRowCycles = 6;
inline constexpr double kClusterColumnCycles = 7;  ///< to gather x, and scatter y
inline constexpr double kClusterBuildCycles = 70;  ///< of an entry

// Its memory traffic. A matrix with the first size in CSR stays in cache between products, and one
// with the second comes from memory, which all cores share.
inline constexpr double kCachedMatrixBytes = 2e6;
inline constexpr double kStreamedMatrixBytes = 20e6;
inline constexpr double kCyclesPerCachedByte = 0.06;
inline constexpr double kCyclesPerStreamedByte = 0.22;
/// Computation and traffic overlap, except for this fraction of the shorter.
inline constexpr double kUnoverlappedFraction = 0.25;
/// The cache model for x: half a megabyte, what is left of an L2 that the matrix streams through.
inline constexpr std::uint32_t kXCacheLines = 1 << 13;

// The choice of a format.
/// Analysis costs about this many products in CSR, and then saves half of each.
inline constexpr std::int64_t kProductsWorthAnalysis = 20;
/// What a solver is taken to need of each matrix that it stores: one solve by multigrid.
inline constexpr std::int64_t kProductsOfASolve = 100;
/// Speed may cost little memory: at most this times CSR with 32-bit offsets.
inline constexpr double kMaxFormatGrowth = 1.1;
/// Symmetry is checked again at each update, so a symmetric format must win by this factor.
inline constexpr double kSymmetricFormatPenalty = 1.1;
// Samples: enough to rank the formats, and a small part of a pass over a large matrix.
inline constexpr std::int64_t kXCacheSamples = 4;
inline constexpr std::int64_t kXCacheSampleEntries = 1 << 16;
inline constexpr std::int64_t kSellSamples = 64;
inline constexpr std::int64_t kBsrMinSamples = 2;
inline constexpr std::int64_t kBsrMaxSamples = 256;
inline constexpr std::int64_t kBsrNodesPerSample = 64;
inline constexpr std::int64_t kInodeSamples = 32;
inline constexpr std::int64_t kClusterSamples = 2;
inline constexpr std::int64_t kPairingSamples = 64;

// A thread's unit of work in SpMV. Its entries stay in L2 while several vectors pass over them.
inline constexpr std::int64_t kCsrStepsPerPart = 1 << 15;
inline constexpr std::int64_t kDiaSlotsPerStrip = 1 << 15;
inline constexpr std::int64_t kBsrValuesPerStrip = 1 << 14;
inline constexpr std::int64_t kTransposeGrain = 1 << 11;  ///< rows of a block of vectors
// And in set-up: tens of microseconds, which hides the scheduling.
inline constexpr std::int64_t kBsrPatternGrain = 128;  ///< nodes
inline constexpr std::int64_t kGraphGrain = 4096;      ///< nodes
inline constexpr std::int64_t kDictionaryGrain = 1 << 15;
inline constexpr std::int64_t kDictionaryCyclesPerValue = 4;  ///< a hash and a probe

// Software prefetch distances, which cover the latency of memory at each stream's speed.
inline constexpr std::size_t kDiaBytesAhead = 512;
inline constexpr std::size_t kBsrBytesAhead = 2048;
inline constexpr std::size_t kSellEntriesAhead = 128;
inline constexpr std::size_t kSellVectorBytesAhead = 1024;
inline constexpr std::int64_t kPanelEntriesAhead = 256;
inline constexpr std::int64_t kPanelLanesAhead = 32;
inline constexpr std::size_t kPanelXBytesAhead = 4096;
inline constexpr std::size_t kClusterBytesAhead = 4096;
inline constexpr std::int64_t kClusterColumnsAhead = 32;
inline constexpr std::size_t kBlockBytesAhead = 2048;  ///< in a row-major X or Y

// DIA.
/// Enough for a 5 x 5 x 5 stencil.
inline constexpr std::int64_t kDiaMaxDiagonals = 128;
/// With more diagonals than this for each entry of an average row, most slots would be padding.
inline constexpr std::int64_t kDiaMaxSlotsPerEntry = 3;
/// A diagonal finds x in cache if another lies at most this many columns to its right.
inline constexpr std::int64_t kDiaCachedColumns = 2048;

// SELL-C-sigma. A sorting window weighs its entries plus a row weight, which keeps its y in L1.
inline constexpr std::int64_t kSellWindowWeight = 8192;
inline constexpr std::int64_t kSellRowWeight = 3;
/// A row this long fills SIMD vectors by itself. At most 127, since sort keys have 8 bits.
inline constexpr std::int64_t kSellLongRow = 95;

// Symmetric BSR. Chunks bound the threads of a product, and each adds a buffer to its traffic.
inline constexpr std::int64_t kEntriesPerChunk = 1 << 16;
inline constexpr std::int64_t kMaxChunks = 256;
/// A large matrix keeps this many whatever their buffers, so that it can still use many threads.
inline constexpr std::int64_t kMinChunks = 16;
/// A buffered row moves the bytes of about four entries, so this holds the buffers to 3% more.
inline constexpr std::int64_t kEntriesPerBufferedRow = 128;

// Panels. Fewer and larger ones read x less often; this many still keep a large machine busy.
inline constexpr std::int64_t kMinPanels = 32;
inline constexpr std::int64_t kMinEntriesPerPanel = 1 << 16;
/// The counters of a panel's bucket sort fit in L2.
inline constexpr int kPanelBucketBits = 13;
/// The densest columns get a bucket each, or consecutive additions to one row's sum would stall.
inline constexpr std::int64_t kPanelExactColumns = 1 << 12;

// Clusters. Larger ones cut fewer pairs, until their x and y outgrow L2 or threads go idle.
inline constexpr std::int64_t kMaxClusterRows = 4096;
inline constexpr std::int64_t kMinClusters = 32;
inline constexpr std::int64_t kMinClusterEntries = 1 << 15;
/// The x of a smaller matrix is in cache in any numbering, and its analysis must be quick.
inline constexpr std::int64_t kMinEntriesForClusters = 1 << 18;

// Orderings.
/// Graph growing does not follow the entries of a row this long.
inline constexpr std::int64_t kHubLength = 1024;
/// A numbering is scattered if runs of rows use less than this share of the cache lines that they
/// read. Under so many rows, every vector stays in L2 all the same.
inline constexpr double kLeastLineUse = 0.4;
inline constexpr std::int64_t kLeastScatteredRows = 20'000;
inline constexpr std::int64_t kLocalitySamples = 4;
inline constexpr std::int64_t kLocalitySampleEntries = 4096;
/// AMD ignores node weights, which costs some fill. Compression must shrink a graph this far.
inline constexpr double kMaxCompressedNodesPerRow = 0.75;
/// With fewer, METIS may meet an empty half, and print.
inline constexpr int kMetisMinNodesPerPart = 16;

// Level scheduling of triangular solves.
inline constexpr double kSweepRowCycles = 12;   ///< a row usually waits for the one before
inline constexpr double kSweepRunCycles = 250;  ///< a run starts with cache misses
inline constexpr double kLevelBarrierCycles = 6000;
/// The costs are rough, so threads must promise at most this fraction of the serial time.
inline constexpr double kMaxLevelScheduleCost = 0.8;
/// Long runs suit grids and random numberings; short ones find more parallelism in a mesh.
inline constexpr std::array kSweepRunLengths{64, 16};

}  // namespace treadle::detail::tuning
