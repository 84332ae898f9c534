#pragma once

#include <cstdint>

#include "core/scalar.hpp"

namespace treadle::detail::tuning {

// Defaults.

// In exact arithmetic one iteration a row is enough; rounding can make it dozens, which only a
// small matrix can afford.
inline constexpr std::int64_t kDefaultIterationsPerRow = 10;
inline constexpr std::int64_t kLeastDefaultIterations = 100'000;
// GMRES starts with PETSc's restart, grows it while memory allows, and is not worth running below
// the least.
inline constexpr int kRestart = 30;
inline constexpr int kLongestRestart = 240;
inline constexpr int kLeastRestart = 10;

// Properties of the matrix.

// Rows this much smaller than the typical one would be hidden by it.
inline constexpr double kHiddenRowsBelow = 1e-6;
// A sample of so many rows gives the typical size closely enough.
inline constexpr std::int64_t kMedianSamples = 4096;
// The normal equations square the weights of rows, so this ratio uses up the usual rtol.
inline constexpr double kHeavyRows = 1e4;
// From these sizes on, a report mentions Properties::row_ratio, or Iteration::load.
inline constexpr double kRemarkableRowRatio = 1e8;
inline constexpr double kRemarkableLoad = 100;
// Plain diffusion, in shares of a row's norm: the mean sum of a row is at least the first, the mean
// of its couplings with the diagonal's sign at most the second, and norms differ by at most the
// third.
inline constexpr double kLeastExcess = 1e-6;
inline constexpr double kMostOpposing = 0.02;
inline constexpr double kWidestRows = 1e4;
// A diagonal entry under this share of its row's norm hints at columns in unlike units.
inline constexpr double kDwarfedDiagonal = 1e-8;

// The cost model, in cycles on one core, fitted to timings of diffusion, elasticity and networks.

struct LinearCost {
  double row;
  double entry = 0;
  double fixed = 0;
};
inline constexpr LinearCost kVectorCycles{.row = 6, .fixed = 1};  // beside each product
inline constexpr double kSolveCyclesPerEntry = 8;                 // of factors, with refinement
inline constexpr LinearCost kMultigridCycles{.row = 900, .entry = 60};  // a set-up and one solve
// Least squares by factors, where they are as sparse as those of a plane mesh.
inline constexpr LinearCost kNormalCycles{.row = 10'000, .entry = 1000};
// A network has at most so many entries a row. The forecast of its factors may be so many times too
// high, and an analysis shows that for a small share of an iteration which takes so many times
// more.
inline constexpr double kNetworkEntries = 6;
inline constexpr double kNetworkDoubt = 8;
inline constexpr double kNetworkAnalyses = 3;
// With several unknowns at a node it has more entries, and is known by its share of leaves.
inline constexpr double kLeafyEntries = 10;
inline constexpr double kLeastLeafShare = 0.05;
inline constexpr double kMultigridFixedCycles = 1e6;
inline constexpr double kSetUpShare = 0.4;

// The strategy.

// Budgets, in iterations. Multigrid that needs more is failing, while the last resort may be slow.
inline constexpr double kMultigridIterations = 500;
inline constexpr double kCheapIterations = 500;
inline constexpr double kLastIterations = 20'000;
// LU comes first where it is over in about a second and iterations are a gamble.
inline constexpr std::int64_t kTinyRows = 1000;
inline constexpr std::int64_t kSmallEntries = 500'000;
inline constexpr double kQuickLuCycles = 3e9;
// Later factors may cost as much as some thousands of iterations, or this times their forecast.
inline constexpr double kFairCycles = 5e10;
inline constexpr double kFairCyclesPerEntry = 2e4;
inline constexpr double kWrongForecast = 3;
// Factors are the surest way to an accurate x, and come first if they take well under a
// millisecond.
inline constexpr double kTrivialCycles = 1e6;
inline constexpr std::int64_t kTrivialEntries = 4000;
// So does QR, or where it costs no more than some dozens of iterations.
inline constexpr double kQuickQrCyclesPerEntry = 400;
// Factors are analysed if their forecast is up to the first times that of an iteration, and then
// made if they take up to the second times.
struct Leeway {
  double to_analyse;
  double to_factor;
};
// They are sure to finish.
inline constexpr Leeway kBesideDoubtful{.to_analyse = 1.5, .to_factor = 2};
// So is an iteration on diffusion, which also gains more from threads and from a tuned format.
inline constexpr Leeway kBesideReliable{.to_analyse = 0.5, .to_factor = 1};
// A flux joins two cells, and adds so many terms to the Schur complement, with a little to spare.
inline constexpr double kFluxTerms = 4.5;
// With at most so many entries a row, a graph has next to no fill and coarsens poorly.
inline constexpr double kTreeLikeEntries = 4;
// Without a forecast, those of a small matrix are guessed to take this times multigrid.
inline constexpr double kGuessedFactorMultiple = 5;
inline constexpr double kRefinedDepth = 1.8;
// Couplings of both signs mark a solid, a plate, or elements of higher order. Multigrid then takes
// so many times the iterations of diffusion, with near-null vectors and without.
inline constexpr double kLeastOpposingShare = 0.15;
inline constexpr double kHintedSlowdown = 4;
inline constexpr double kDoubtfulSlowdown = 14;
// Likewise for a saddle point; the first if it has only a few constraints.
inline constexpr double kBorderedSlowdown = 2;
inline constexpr double kSchurSlowdown = 20;
inline constexpr std::int64_t kFewConstraints = 20;
inline constexpr double kEntriesPerTerm = 0.4;  // of the complement
// With a larger guess at the least eigenvalue, the constants are no near-null vectors.
inline constexpr double kLargeExcess = 0.1;
// Of BiCGStab with ILU(0), on a flow.
inline constexpr double kIncompleteIterations = 30;
// Multigrid relies on diffusion outweighing convection.
inline constexpr double kMostSkewShare = 0.3;
// Krylov methods often start slowly, so their rate is not judged before so many iterations, and
// this share of the budget; or the smaller share, while factors are there to take over.
inline constexpr double kLeastTrialIterations = 10;
inline constexpr double kShareOnTrial = 0.25;
inline constexpr double kShareOnShortTrial = 0.05;
// A set-up from before an update is kept while it needs at most this times the iterations that it
// did, and a few more; or so many, if it has never been used.
inline constexpr double kMostDegradation = 1.5;
inline constexpr double kSpareIterations = 2;
inline constexpr double kIterationsWithoutRecord = 100;

// Iterating to a tolerance on the residual.

// A restart aims this far under the tolerance, to leave room for the drift that made it needed.
inline constexpr double kRestartAim = 0.25;
// A cycle that does not halve the best true residual has stalled, and a second one ends the method.
inline constexpr double kWorthwhileGain = 2;
inline constexpr int kMostStalls = 2;
// A backward error of this many epsilons is what rounding leaves.
inline constexpr double kRoundingBackwardError = 16;
// If rounding leaves this much of the load, x has no digit: the matrix is as good as singular.
inline constexpr double kNothingSolved = 0.01;
// Once its mean is taken out, b may be nothing but so many epsilons of rounding.
inline constexpr double kMeanRoundings = 64;

// Refinement.

// Pivoted LU leaves a backward error of about this size.
template <Scalar T>
inline constexpr double kStableError = 4 * kEpsilon<T>;
// Beyond this many times as much, it is not rounding that has stopped a method.
inline constexpr double kNearlyStable = 256;
// Plain diffusion hides no error behind a small residual. If a method also needs no more than so
// many iterations to gain a factor e, the estimate can be relied on, and this is deep enough.
inline constexpr double kFastIterations = 2;
inline constexpr double kDiffusionError = 2e-12;
// A^-1 may magnify the residual that is left this much more than those that were solved for.
inline constexpr double kMagnificationSafety = 10;
// The estimate must be this far under the error that is promised.
inline constexpr double kErrorMargin = 10;
// The error estimate is trusted only once |correction| / |x| is this small.
template <Scalar T>
inline constexpr double kSmallChange = kIsSingle<T> ? 1e-2 : 1e-4;
// With an error this large, x has no digit.
inline constexpr double kNoDigit = 0.1;
// From this size of epsilon times the magnification on, rounding the entries may change all of x.
template <Scalar T>
inline constexpr double kLostInRounding = kIsSingle<T> ? 0.5 : 0.01;
// A round brings the residual down by a factor between the first two. It aims low, since the method
// watches the 2-norm and the backward error is a maximum.
template <Scalar T>
inline constexpr double kDeepest = kIsSingle<T> ? 1e-5 : 1e-10;
inline constexpr double kShallowest = 0.03;
inline constexpr double kAimLow = 0.5;
// So many rounds that together halve no measure of the error are a stall.
inline constexpr int kMostIdleRounds = 2;
// Keeps the error bound change / (1 - contraction) finite.
inline constexpr double kSlowestContraction = 0.999;

}  // namespace treadle::detail::tuning
