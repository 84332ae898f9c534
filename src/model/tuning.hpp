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
// Data is all in cache at its size over this, and none is at its size times this.
inline constexpr double kCacheSpread = 3.16;

// Several times a large cache, shared among the threads.
inline constexpr std::int64_t kCalibrationRows = 1'200'000;
inline constexpr std::int64_t kCalibrationValues = 8'000'000;
// Like a mesh in a good order: a few entries a row, at irregular gaps near the diagonal.
inline constexpr int kCalibrationRowLength = 9;
inline constexpr int kCalibrationMostGap = 200;
// Some tenths of a second, which outlasts most bursts of other work.
inline constexpr int kCalibrationRuns = 61;
// The sizes between which the cache is sought: beyond any L2, and beyond any share of an L3.
inline constexpr std::int64_t kLeastCacheBytes = 2 << 20;
inline constexpr std::int64_t kMostCacheBytes = 256 << 20;
// The entries of each format's two matrices, and the products that are timed of the larger.
inline constexpr std::int64_t kCachedEntries = 300'000;
inline constexpr std::int64_t kStreamedEntries = 10'000'000;
inline constexpr int kFormatRuns = 11;

}  // namespace treadle::detail
