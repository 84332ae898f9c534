// The figures of the model of a solve on ranks. The counts of messages are those of the code.
#pragma once

namespace treadle::detail::tuning {

// The passes over vectors cost a level about as much as so many entries a row.
inline constexpr double kEntriesPerRow = 5;
// The method's own product and vectors, in full precision, over a visit of the finest level.
inline constexpr double kKrylovShare = 0.35;
inline constexpr double kSumsPerCycle = 4;
// Without a tolerance, the solve ends with checks that need about so many more.
inline constexpr double kSumsPerSolve = 20;

// Collective calls of a set-up: before the levels, and for each that is coarsened.
inline constexpr double kSumsPerSetUp = 70;
inline constexpr double kSumsPerLevel = 60;
inline constexpr double kAllToAllsPerLevel = 10;
inline constexpr double kExchangesPerLevel = 12;
// What those exchanges carry for each entry of a row in the halo.
inline constexpr double kBytesPerHaloEntry = 18;
// A new partition: its rounds of growing cells, the bytes that it moves for an entry, and its work
// over that of the rest of the set-up.
inline constexpr double kExchangesPerPartition = 50;
inline constexpr double kBytesPerMovedEntry = 50;
inline constexpr double kPartitionShare = 0.4;
// METIS spends on a cell, in each round of bisections, what the set-up does on so many entries.
inline constexpr double kEntriesPerBisectedCell = 14;
// On several ranks the set-up of the same rows takes this times the work, and that of a halo row as
// much as so many.
inline constexpr double kSetUpOnRanks = 1.1;
inline constexpr double kRowsPerHaloRow = 2;

// The largest part that METIS makes has this times the surface of a ball of its size.
inline constexpr double kRoughness = 1.4;
// Balls grow to this share of a level, beyond which they would meet its boundary.
inline constexpr double kBallShare = 1.0 / 16;
inline constexpr int kBalls = 5;

// Below the last level of one process: the rows over those of the next, and how rows lengthen.
inline constexpr double kFurtherCoarsening = 14;
inline constexpr double kFurtherRowGrowth = 2;

// In a larger matrix of the same kind.
inline constexpr double kIterationsPerLevel = 1.05;
inline constexpr double kLeastCoarsening = 4;

}  // namespace treadle::detail::tuning
