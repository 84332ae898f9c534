// The numbers that the cost model and its calibration are tuned by.
#pragma once

#include <cstdint>

namespace treadle::detail {

// Entries times rank counts that take some seconds to count and to partition.
inline constexpr double kMostCountedEntries = 3e7;
// Beyond this, neighbouring counts differ by less than the model can tell.
inline constexpr int kMostConsecutiveRanks = 64;
// A smaller gain than this is within the model's error.
inline constexpr double kCloseToFastest = 1.05;
// A call costs about this, whatever it multiplies.
inline constexpr double kLeastSavedSeconds = 2e-7;

// Adding two vectors reads both and writes one.
inline constexpr double kPassesPerSum = 3;
// A value of a halo is read in one place and written in another, which an index names.
inline constexpr double kPassesPerHaloValue = 2.5;
// The sizes between which the format planner takes a matrix to leave the cache.
inline constexpr double kNodeCachedBytes = 2e6;
inline constexpr double kNodeStreamedBytes = 20e6;

// Several times a large cache, shared among the threads.
inline constexpr std::int64_t kCalibrationRows = 1'200'000;
inline constexpr std::int64_t kCalibrationValues = 8'000'000;
// Like a mesh in a good order: a few entries a row, at irregular gaps near the diagonal.
inline constexpr int kCalibrationRowLength = 9;
inline constexpr int kCalibrationMostGap = 200;
// Some tenths of a second, which outlasts most bursts of other work.
inline constexpr int kCalibrationRuns = 61;

}  // namespace treadle::detail
