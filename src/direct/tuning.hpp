// The tuning constants of the factorisations. None depends on the machine or the thread count.
#pragma once

#include <cstdint>

namespace treadle::detail::tuning {

/// See `team_for_passes`.
inline constexpr std::int64_t kLeastThreadedEntries = 400'000;

// The choice of an ordering.
/// A mesh is dissected first. It has this many nodes and neighbours, and the mean square of its
/// degrees is within this factor of their squared mean.
inline constexpr double kLeastMeshNodes = 20'000;
inline constexpr double kLeastMeshDegree = 3.5;
inline constexpr double kMostMeshSkew = 2;
/// The other ordering is tried too if the factor has this many flops for each cycle of a
/// dissection. Dissection often saves half of them, and minimum degree seldom any.
inline constexpr double kFlopsPerDissectionCycle = 15;
inline constexpr double kFlopsPerAmdCycle = 600;
/// flops / nnz(L) is roughly the column count of a typical entry. Below it, supernodes do not pay.
inline constexpr double kMinSupernodalFlopsPerEntry = 16;
/// What dissection leaves of minimum degree's flops on a large solid, where it does best.
inline constexpr double kDissectedFlops = 0.15;
/// A factor more than this times too large under one ordering will not fit under the other either.
inline constexpr double kMostOrderingGain = 3;
/// Diagonal blocks up to this size are not worth an ordering.
inline constexpr int kMostSmallBlockRows = 24;

// The assembly tree.
// Relaxed amalgamation saves a front's overhead and the scatter of its contribution. It pays for
// each explicit zero, which is cleared, read by every solve, and multiplied.
inline constexpr double kSupernodeCycles = 500;
inline constexpr double kScatterCycles = 2;
inline constexpr double kExplicitZeroCycles = 5;
inline constexpr double kExplicitZeroFlopsPerCycle = 16;
/// A narrower supernode has no long runs to gain from sorting its nodes.
inline constexpr int kLeastSortedWidth = 24;
/// The contributions that wait for one front may take this many times its entries, and a few more.
inline constexpr double kMostWaitingFronts = 4;
inline constexpr double kFewWaitingEntries = 1e5;
// The cost of a front, as closely as scheduling needs it.
inline constexpr double kFrontCycles = 2000;
inline constexpr double kFrontEntryCycles = 3;
inline constexpr double kGemmFlopsPerCycle = 13;
/// Subtrees are cut this finely, so that threads end together.
inline constexpr double kTasksPerThread = 8;
inline constexpr double kLeastTaskCycles = 2e5;
/// An interruption is looked for, and progress reported, about this often.
inline constexpr double kCheckpointCycles = 1e7;
inline constexpr int kCheckpointRows = 1 << 15;  ///< of a very sparse factor
// The tasks of a solve: enough to balance a few dozen threads, and none so small that it shows.
inline constexpr double kSupernodeGroups = 128;
inline constexpr double kMinGroupCycles = 100'000;

// Pivoting.
inline constexpr double kPivotThreshold = 0.01;
/// L U looks for a larger pivot unless the diagonal passes the threshold this many times over.
inline constexpr double kDiagonalPreference = 10;
/// A column with no larger entry is null.
inline constexpr double kNullPivot = 0x1p-54;
/// A dense row sums the whole elimination, so its entries grow. If they counted in full, they would
/// delay column after column.
inline constexpr double kDenseRowWeight = 1e-8;
/// Without supernodes a row that fails even so goes last, and fills. Each then lowers the weight.
inline constexpr double kFirstDenseWeight = 1e-6;
inline constexpr double kDenseWeightDecay = 0.2;
inline constexpr double kLeastDenseWeight = 1e-12;  ///< so that no rounding error is a pivot
/// Delays are too many once a front has more than the first, and the second times its planned
/// height.
inline constexpr double kFewDelays = 300;
inline constexpr double kMostFrontGrowth = 2;
/// The same, without supernodes, for the entries of the factors.
inline constexpr double kMostSimplicialGrowth = 4;
inline constexpr double kLittleFill = 1e5;
/// Where the ordering allows for any pivots, better ones cost nothing.
inline constexpr double kAnyPivotThreshold = 0.1;
/// Factors whose errors blur the rank are made again with the strictest threshold that always finds
/// a pivot, if they may as well fill up.
inline constexpr double kStrictThreshold = 0.35;
inline constexpr std::int64_t kMostRowsToFill = 1000;
/// New values keep a pivot that falls short of the threshold by up to this factor.
inline constexpr double kPivotSlack = 10;
/// An entry of the scaled matrix is fair from this size on. Rows are matched if more than this
/// share of those with a poorer diagonal have no fair pair of entries either.
inline constexpr double kFairPivot = 1e-2;
inline constexpr double kMostUnpairedShare = 0.05;
inline constexpr int kMostScalingPasses = 12;

// Single precision.
inline constexpr double kLeastSingleOperations = 1e8;
inline constexpr double kSingleTime = 0.55;  ///< of a factorisation, over that in double precision
// A refined solve with such factors, and the check that they serve, over one with double precision.
inline constexpr double kSingleSolve = 1.6;
inline constexpr double kSingleCheck = 1.5;
/// A smaller pivot has lost half of its digits. It usually comes early, when giving up is cheap.
inline constexpr double kLeastSinglePivot = 5e-4;
/// What a step of refinement may leave of the residual; the second if no other factor fits.
inline constexpr double kSingleRate = 0.06;
inline constexpr double kSlowestRate = 0.45;
/// The values of a probe are about 0.6, and so is its part along a null vector, which no step can
/// reduce. That is under this norm once in two thousand times.
inline constexpr double kProvingResidual = 3e-4;
inline constexpr double kMostFirstResidual = 1;  ///< as a root mean square

// Cholesky's pivots, in units of epsilon times the diagonal entry of A.
inline constexpr double kZeroPivotEpsilons = 8;  ///< the rounding of the pivot's own sum
/// An eigenvalue below this, with the diagonal scaled to 1, is within the rounding of the entries.
inline constexpr double kZeroEigenvalueEpsilons = 4;

// Threads share a large front in tiles of this many columns, a multiple of every micro-tile. They
// load and store it in bands of whole strips.
inline constexpr int kTileColumns = 192;
inline constexpr int kMostTileHeights = 6;  ///< in units of that
inline constexpr int kFrontBand = 64;

// gemm's cache blocks, in real numbers: a micro-panel of B stays in L1, and MC x KC of A in L2.
// MC and NC must be multiples of the micro-tile's sides.
inline constexpr int kGemmKc = 256;
inline constexpr int kGemmMc = 192;
inline constexpr int kGemmNc = 384;
/// A thread's packing buffers, rounded up, for the memory estimate.
inline constexpr double kGemmPackingBytes = 1.5e6;
// Packing pays when both operands are reused this often, and do not fit L1 as they are.
inline constexpr int kGemmMinPackedSide = 48;
inline constexpr int kGemmMinPackedDepth = 32;
/// Unpacked columns lie far apart, and the hardware prefetcher follows only so many streams.
inline constexpr int kGemmUnpackedKc = 32;

// Triangular solves.
/// L is read once for this many right-hand sides, which makes the solve compute-bound.
inline constexpr int kRhsBatch = 24;
/// Independent right-hand sides hide the latency from one column to the next.
inline constexpr int kSimplicialRhsBatch = 4;
// For each entry of L, to decide whether threads pay.
inline constexpr std::int64_t kSupernodalSolveCycles = 2;
inline constexpr std::int64_t kSimplicialSolveCycles = 8;
/// Rows of b and x that a thread permutes at a time: microseconds of work.
inline constexpr std::int64_t kRhsPermuteGrain = 4096;
/// Those that it scales: so few that a batch of them stays in the cache.
inline constexpr std::int64_t kRhsScaleGrain = 512;

// Cycles on one core, fitted to timings of diffusion, elasticity and networks.
struct CyclesPer {
  double entry;  ///< of the factor
  double row;
  constexpr double of(double entries, double rows) const { return entry * entries + row * rows; }
};
inline constexpr CyclesPer kSimplicialCycles{20, 150};  // besides the arithmetic
inline constexpr CyclesPer kSolveCycles{4, 50};
inline constexpr double kResidualCycles = 3;       // for each entry of A
inline constexpr double kScalarFlopsPerCycle = 1;  // without supernodes, and of QR

// The forecast from balls, fitted to finite elements and grids in two and three dimensions.
inline constexpr std::int64_t kFewestParts = 8;  ///< larger ones are mostly bounded by the mesh
inline constexpr std::int64_t kLeastBall = 10;
inline constexpr double kLargestBall = 40'000;      ///< that is searched
inline constexpr double kEntriesPerSurface = 0.27;  ///< squared
inline constexpr double kFlopsPerSurface = 0.27;    ///< cubed
/// Single precision may or may not serve.
inline constexpr double kForecastFlopCycles = (1 + kSingleTime) / 2 / kGemmFlopsPerCycle;
inline constexpr CyclesPer kForecastCycles{20, 150};
inline constexpr CyclesPer kMinimumDegreeCycles{60, 400};  ///< for an entry of A

// The rank.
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
// Factors with a larger error are unstable.
inline constexpr double kStableRoundings = 4;
// The backward error up to which factors serve for what no refinement can correct.
inline constexpr double kUnrefinedError = 1e-12;
// The most that the factors of a singular matrix leave of a b that is in its range.
inline constexpr double kConsistentResidual = 1e-6;

// The refinement of `Factorization`, in units of the promised error. It ends once a correction is
// that much smaller, or is at most the second and makes the next seem the third smaller.
inline constexpr double kCorrectionMargin = 100;
inline constexpr double kMostLastCorrection = 10;
inline constexpr double kNextCorrectionMargin = 1000;
// It also ends after so many steps that do not halve the correction, and fails if that is this
// large.
inline constexpr int kMostStalledSteps = 3;
inline constexpr double kMostStalledChange = 0.01;

// Least squares.
/// The normal equations serve if each step of refinement leaves at most this share of the error.
inline constexpr double kNormalRate = 0.02;
/// Added to their unit diagonal if the rank is not full: far above rounding, and soon refined away.
inline constexpr double kNormalShift = 0x1p-40;
/// A null vector's image is within this many roundings.
inline constexpr double kNullImageEpsilons = 4;
/// A longer row stays out of the product, however many columns there are.
inline constexpr double kMostProductRow = 2000;
// Of an augmented system: a little above the square root of epsilon, so that its square still
// counts beside 1.
inline constexpr double kDamping = 0x1p-23;
// In its place for a tall matrix of full rank. The eigenvalues nearest zero are this, and the
// square of the least singular value over it, so it sets how small that may be (Björck).
inline constexpr double kResidualScale = 0x1p-31;

}  // namespace treadle::detail::tuning
