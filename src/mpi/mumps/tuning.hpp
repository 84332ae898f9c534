// The tuning constants of factors by MUMPS.
#pragma once

namespace treadle::detail::tuning {

// Whether the ranks finish sooner than the root. The exponents are cautious guesses.
inline constexpr double kMumpsSlowdown = 2.5;  ///< on one core, against the library's own factors
inline constexpr double kParallelExponent = 0.8;  ///< p ranks or threads are p^this times as fast
inline constexpr double kBlasExponent = 0.5;      ///< the same where only the BLAS has threads
/// The root orders again, and MUMPS analyses there too. For each entry of A.
inline constexpr double kMumpsAnalysisCycles = 1000;
inline constexpr double kMumpsStartCycles = 1e8;
inline constexpr double kMumpsSolveCycles = 2e6;  ///< of latency

// What the root takes to order the matrix, and to analyse it.
inline constexpr double kOrderingEntryBytes = 28;
inline constexpr double kOrderingRowBytes = 64;

// Work space, which delayed pivots can outgrow. Each retry doubles both.
inline constexpr int kMumpsRelaxation = 20;   ///< per cent over the estimate
inline constexpr double kMumpsAllowance = 2;  ///< times the estimate, where there is room
inline constexpr int kMostMumpsRetries = 14;

/// Factors with a larger backward error are made again with strict pivoting.
inline constexpr double kUnstableError = 1e-11;

}  // namespace treadle::detail::tuning
