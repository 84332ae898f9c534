// The constants of nested dissection. Each trades its time against the flops that it leaves.
#pragma once

#include <cstdint>

namespace treadle::detail::tuning {

// Its time on one core.
inline constexpr double kDissectionCyclesPerEdge = 300;
inline constexpr double kDissectionCyclesPerNode = 4000;
inline constexpr std::int64_t kContractionCycles = 10;  ///< for each edge

/// A hub has more neighbours than the first, and than the second times the mean.
inline constexpr double kLeastHubDegree = 200;
inline constexpr double kHubDegreeRatio = 20;
/// Minimum degree orders a part of this size about as well, and sooner.
inline constexpr int kMostLeafNodes = 400;
/// It also gets one whose best cut leaves a half under this share of the other.
inline constexpr double kLeastHalf = 0.1;

// Coarsening.
/// It ends at this size, or once a level keeps this share of the nodes.
inline constexpr int kCoarsestNodes = 100;
inline constexpr double kLeastCoarsening = 0.9;
/// If a matching leaves more nodes alone, those that share a neighbour are matched too.
inline constexpr double kMostLoneShare = 0.25;
/// A level is kept only if the one below is this much larger, which drops about every other.
inline constexpr double kLevelRatio = 3;

// Refinement.
inline constexpr double kMostBisections = 16;  ///< that are tried side by side
inline constexpr int kRefinementPasses = 4;
inline constexpr double kWorthwhilePass = 0.998;  ///< what it leaves of the cost
/// A pass ends after as many moves without a gain as the separator has nodes, within these bounds.
inline constexpr std::int64_t kLeastIdleMoves = 10;
inline constexpr std::int64_t kMostIdleMoves = 300;
// One half over the other: where a pass ends, and where a cut is only a last resort.
inline constexpr double kLeastSearchedBalance = 0.5;
inline constexpr double kLopsidedBalance = 0.25;
/// Flows save about a seventh of the flops. They refine separators from this weight on.
inline constexpr int kLeastFlowSeparator = 100;
inline constexpr int kFlowRounds = 2;
inline constexpr double kFlowBand = 2;

}  // namespace treadle::detail::tuning
