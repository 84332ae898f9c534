// What the steps of a product cost on one core when their data is in cache.
//
// The figures were fitted to timings of every format on some thirty matrices. They only have to
// rank the formats, and they are constants so that a matrix always gets the same one.
#pragma once

namespace treadle::detail::cycles {

/// A loop that ends sooner or later than the one before it.
inline constexpr double kMisprediction = 14;
/// A line of x that no prefetcher foresaw, with several such loads in flight.
inline constexpr double kMiss = 12;
/// Looking a value up in a dictionary.
inline constexpr double kDecode = 0.7;

inline constexpr double kCsrEntry = 2;
inline constexpr double kComplexCsrEntry = 5;
inline constexpr double kCsrRow = 8;

inline constexpr double kSliceEntry = 1.3;
inline constexpr double kSliceRow = 2;
inline constexpr double kSliceGroup = 25;
inline constexpr double kRunEntry = 0.45;
inline constexpr double kRunValue = 0.1;

inline constexpr double kDiagonalPlace = 0.3;
inline constexpr double kDiagonalMask = 3;
inline constexpr double kDiagonalTile = 25;

inline constexpr double kBlock = 2;
inline constexpr double kBlockLoad = 0.9;
inline constexpr double kSymmetricBlock = 0.8;
inline constexpr double kSymmetricBlockLoad = 1.9;
inline constexpr double kNode = 6;
inline constexpr double kNodeRow = 4;

inline constexpr double kPanelEntry = 3;
/// Renumbering an element of x, or fetching a row's sum.
inline constexpr double kPanelElement = 4;

}  // namespace treadle::detail::cycles
