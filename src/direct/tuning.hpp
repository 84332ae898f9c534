#pragma once

#include <cstdint>

namespace treadle::detail::tuning {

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
