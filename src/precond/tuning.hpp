#pragma once

#include <cstdint>

namespace treadle::detail::tuning {

// Point-block Jacobi, where the matrix has no blocks of its own.
inline constexpr int kRowsPerPlainBlock = 4;

// While a pivot is under the second times its diagonal entry, IC(0) starts again with a shift,
// which begins at the first and doubles. Such a pivot is as bad as a negative one.
inline constexpr double kFirstIcShift = 1e-3;
inline constexpr double kLeastIcPivotShare = 1e-10;

// Chebyshev.

struct ChebyshevShape {
  int degree;
  double range;  ///< the largest eigenvalue over the least that is damped
};
// A smoother leaves the low end to the coarse levels; a preconditioner must cover more.
inline constexpr ChebyshevShape kChebyshevSmoother{.degree = 2, .range = 6};
inline constexpr ChebyshevShape kChebyshevPrecond{.degree = 4, .range = 30};
// Diffusion on a mesh has a Gershgorin bound of 2, which is then close enough to save a search.
inline constexpr double kGoodGershgorinBound = 2.1;
// If at most this share of rows exceed it, as at slivers of a mesh, they alone are damped more.
inline constexpr double kFewPoorRows = 0.1;
// So few steps fall short of the largest eigenvalue, by less than the margin.
inline constexpr int kLanczosSteps = 8;
inline constexpr double kLanczosMargin = 1.1;

// Aggregation.

// A node is left to the smoother if its connections add up to less than this share of its diagonal.
inline constexpr double kLooseNode = 0.2;
// Strength thresholds, over a row's largest connection: for aggregation, and for smoothing P.
inline constexpr double kStrongShare = 0.1;
inline constexpr double kSmoothedShare = 0.25;
// Threads aggregate runs of this many nodes. Where runs meet, aggregates are less regular.
inline constexpr std::int64_t kNodesPerRun = 1 << 17;
// On an aggregate, a near-null vector that keeps less than this of its norm depends on the others.
inline constexpr double kDependentVector = 1e-8;
// Over the spectral radius. The textbook's 4/3 is for an exact one, and ours is an upper bound.
inline constexpr double kProlongatorDamping = 1.4;
// Smoothing the prolongator of a finest level this large costs more than the iterations it saves.
inline constexpr std::int64_t kLeastUnsmoothedRows = 20'000;
// A piecewise constant has more energy than the slope that it stands for, so its coarse correction
// comes out too short.
inline constexpr double kOvercorrection = 1.75;

// Classical interpolation.

// It is taken from this `opposing_share` on.
inline constexpr double kLeastClassicalOpposing = 0.15;
// The strength threshold, over a row's largest connection.
inline constexpr double kClassicalShare = 0.25;
// More weights in a row of P make denser levels, for hardly fewer iterations.
inline constexpr std::size_t kMostWeights = 4;
// Threads split runs of this many points. Where runs meet, more points are coarse.
inline constexpr std::int64_t kPointsPerRun = 1 << 16;

// The levels and the cycle.

// A hub has more entries than the first, and than the second times the mean.
inline constexpr std::int64_t kLeastHubLength = 100;
inline constexpr std::int64_t kHubRatio = 10;
// A level may have so many times the entries of the one above, as a sample of rows shows.
inline constexpr double kMostGrowth = 1.5;
inline constexpr std::int64_t kGrowthSamples = 32;
// A lean set-up allows less.
inline constexpr double kMostLeanGrowth = 0.5;
// The rounding of a row, in epsilons of the entries, and in squared epsilons of the levels.
inline constexpr double kEntryRoundings = 4;
inline constexpr double kProlongatorRoundings = 8;
// A level is factored if that takes at most so many cycles for each entry of the finest.
inline constexpr double kCoarsestCycles = 10;
// A rank does not notice a level with this times fewer entries than its share of the finest.
inline constexpr std::int64_t kSlightLevel = 64;
// A level with more rows than this share of the one above is not worth having.
inline constexpr double kLeastShrink = 0.8;
// Coarsening ends at so many rows, where a dense inverse is cheap. Its smaller pivots are taken for
// the null space.
inline constexpr std::int64_t kMostDenseRows = 120;
inline constexpr double kNullCoarsePivot = 1e-11;
// A level is visited twice if the one above has this many times its entries. That keeps the number
// of iterations from growing with the depth.
inline constexpr double kCheapLevel = 4;
// Single precision halves the bytes of a cycle, but loses a weak link beside a coupling that is
// much more than this times stronger.
inline constexpr double kWidestSingleRange = 1e6;
// After an update, levels whose entries have grown by factors this far apart cost about a fifth
// more iterations.
inline constexpr double kWidestDrift = 1.5;

// Patches.

// A row gets a patch if its 1-norm is over this times its diagonal. Diffusion gives up to 2.
inline constexpr double kPatchedRowSum = 2.3;
// Patches are relaxed on one thread, so they may read only this share of the matrix.
inline constexpr double kMostPatchShare = 0.1;
// Their dense inverses stay small, and take smaller pivots for a null space.
inline constexpr int kLargestPatch = 48;
inline constexpr double kNullPatchPivot = 1e-6;

// The Schur complement.

// With the least eigenvalue of D^-1 K below this, K is like a Laplacian rather than a mass matrix.
inline constexpr double kStiffBelow = 0.05;
// With more than this times the entries of A, S costs more than other methods would.
inline constexpr double kDensestComplement = 20;
// An S that is only near the complement is not worth solving well.
inline constexpr double kRoughRtol = 0.1;
inline constexpr int kMostRoughIterations = 10;
// An exact one is solved to the outer tolerance, but no deeper than this power of epsilon.
inline constexpr int kMostExactIterations = 100;
inline constexpr double kLeastInnerRtolPower = 0.75;

}  // namespace treadle::detail::tuning
