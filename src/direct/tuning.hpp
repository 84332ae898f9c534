// The tuning constants of the factorisations. None depends on the machine or the thread count.
#pragma once

#include <cstdint>

namespace treadle::detail::tuning {

// Cholesky: the symbolic phase.
/// On large meshes METIS saves half the flops or more, and a few cores do this many in a cycle.
inline constexpr double kFlopsPerMetisCycle = 20;
/// A factor more than this times too large under AMD will not fit under METIS either.
inline constexpr double kMaxMetisFillGain = 3;
/// flops / nnz(L) is roughly the column count of a typical entry. Below it, supernodes do not pay.
inline constexpr double kMinSupernodalFlopsPerEntry = 16;
/// With fewer entries, threads woken for the input checks would only spin through the ordering.
inline constexpr std::int64_t kCholeskyMinThreadedEntries = 400'000;

// Relaxed amalgamation saves a supernode's overhead and the scatter of its update. It pays for each
// explicit zero, which is cleared, read by every solve, and multiplied.
inline constexpr double kSupernodeCycles = 400;
inline constexpr double kScatterCycles = 2;
inline constexpr double kExplicitZeroCycles = 5;
inline constexpr double kExplicitZeroFlopsPerCycle = 16;

// Tasks: enough to balance a few dozen threads, and none so small that scheduling it shows.
inline constexpr double kSupernodeGroups = 128;
inline constexpr double kMinGroupCycles = 50'000;
// Their cost, as closely as scheduling needs it.
inline constexpr double kSupernodeUpdateCycles = 100;  ///< to start one update
inline constexpr double kSupernodeEntryCycles = 1;     ///< to clear or scatter an entry
inline constexpr double kGemmFlopsPerCycle = 12;

// Pivots, in units of epsilon times the diagonal entry of A.
inline constexpr double kZeroPivotEpsilons = 8;  ///< the rounding of the pivot's own sum
/// The errors of the whole elimination accumulate in the zero pivots of a semidefinite matrix.
inline constexpr double kSemidefinitePivotEpsilons = 5e4;
/// An eigenvalue below this, with the diagonal scaled to 1, is within the rounding of the entries.
inline constexpr double kZeroEigenvalueEpsilons = 4;

// Tiled potrf. A dense matrix of the same flops gets this many tiles a side. Smaller tiles keep
// more threads busy, and larger ones move fewer bytes a flop.
inline constexpr double kTilesPerSide = 12;
inline constexpr int kMinTileSide = 96;
inline constexpr int kMaxTileSide = 512;
/// Tiles start on whole vectors and whole micro-panels of the kernels.
inline constexpr int kTileAlignment = 24;
/// Below this side, a call of the BLAS costs more than its kernel saves.
inline constexpr int kMinBlasSide = 128;

// gemm's cache blocks, in real numbers: a micro-panel of B stays in L1, and MC x KC of A in L2.
// MC and NC must be multiples of the micro-tile's sides.
inline constexpr int kGemmKc = 256;
inline constexpr int kGemmMc = 192;
inline constexpr int kGemmNc = 512;
/// A thread's packing buffers, rounded up, for the memory estimate.
inline constexpr double kGemmPackingBytes = 1.5e6;
// Packing pays when both operands are reused this often, and do not fit L1 as they are.
inline constexpr int kGemmMinPackedSide = 48;
inline constexpr int kGemmMinPackedDepth = 32;
/// Unpacked columns lie far apart, and the hardware prefetcher follows only so many streams.
inline constexpr int kGemmUnpackedKc = 32;
/// An update with at most this many multiplications ends before a SIMD kernel has started.
inline constexpr std::int64_t kMaxScalarUpdate = 48;

// Triangular solves.
/// L is read once for this many right-hand sides, which makes the solve compute-bound.
inline constexpr int kSupernodalRhsBatch = 24;
/// Independent right-hand sides hide the latency from one column to the next.
inline constexpr int kSimplicialRhsBatch = 4;
// For each entry of L, to decide whether threads pay.
inline constexpr std::int64_t kSupernodalSolveCycles = 2;
inline constexpr std::int64_t kSimplicialSolveCycles = 8;
/// Rows of b and x that a thread permutes at a time: microseconds of work.
inline constexpr std::int64_t kRhsPermuteGrain = 4096;

// The choice of an ordering by cost, and LU.

// What nested dissection leaves of minimum degree's factor on a large solid, where it does best.
inline constexpr double kDissectedEntries = 0.5;
inline constexpr double kDissectedFlops = 0.2;

// Cycles on one core, fitted to timings of diffusion, elasticity and networks.
struct CyclesPer {
  double entry;  ///< of the factor
  double row;
  constexpr double of(double entries, double rows) const { return entry * entries + row * rows; }
};
inline constexpr CyclesPer kFactorCycles{25, 150};  // besides the arithmetic
inline constexpr CyclesPer kSolveCycles{4, 50};
inline constexpr double kCholeskyFlopsPerCycle = 14;
inline constexpr double kScalarFlopsPerCycle = 1;  // of LU and QR

// LU orders for diagonal pivots where this share of them are within a factor of the largest entry
// of their column.
inline constexpr double kFairPivot = 1e-2;
inline constexpr double kLeastShareOfFairPivots = 0.9;
// A dense row makes the bound for any pivots useless, and then exceeds the other count this often.
inline constexpr double kUselessBound = 100;
// An x that is this much larger than b, or than the x that b came from, is made of rounding errors.
inline constexpr double kSingularGrowth = 1e14;
inline constexpr double kUselessGrowth = 1e5;
// Where there should be zeros, rounding leaves pivots from this many epsilons up to this power of
// epsilon. A gap between two pivots is a ratio under the last power.
inline constexpr double kNoisePivot = 64;
inline constexpr double kSmallPivotPower = 0.33;
inline constexpr double kGapPower = 0.25;
// From this size of epsilon |A^-1| on, the rounding of the entries decides x. One random probe may
// underestimate |A^-1| by the second factor.
inline constexpr double kNullSize = 0.1;
inline constexpr double kUnluckyProbe = 100;
// Factors with a larger error are made again with partial pivoting, if they may as well fill up.
inline constexpr double kStableRoundings = 4;
inline constexpr std::int64_t kMostRowsToFill = 1000;
// Of the diagonal of a singular matrix: far above rounding, and small enough to be refined away.
inline constexpr double kSingularShift = 0x1p-36;
// Of an augmented system: a little above the square root of epsilon, so that its square still
// counts beside 1.
inline constexpr double kDamping = 0x1p-23;

}  // namespace treadle::detail::tuning
