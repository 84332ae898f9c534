// When the rows of a matrix are worth moving between ranks.
#pragma once

#include <cstdint>

namespace treadle::detail::tuning {

// The cycles that a product takes for an entry, and for a message to a neighbour. No more than so
// many neighbours remain once a mesh is partitioned.
inline constexpr double kCyclesPerEntry = 2;
inline constexpr double kCyclesPerMessage = 3000;
inline constexpr double kMostNeighbours = 26;

// A partition is poor if more than this share of the entries is cut, and more than the second times
// the share of a rank's rows that would lie on one face of a cube; or if the fullest rank has the
// third times the mean.
inline constexpr double kLeastPoorCut = 0.05;
inline constexpr double kPoorCutFaces = 3;
inline constexpr double kMostImbalance = 1.5;
// A new partition must cut at most this share of what the old one does.
inline constexpr double kWorthwhileCut = 0.7;

// Cells of so many nodes keep the graph that the root partitions small, and grow in some ten
// rounds. A rank gets at least so many of them, for its balance.
inline constexpr std::int64_t kNodesPerCell = 256;
inline constexpr std::int64_t kLeastCellsPerRank = 128;
// The first seeds grow alone for so many rounds. Then their share doubles every so many.
inline constexpr int kRoundsOfFirstSeeds = 8;
inline constexpr double kRoundsPerDoubling = 2;

}  // namespace treadle::detail::tuning
