// How each loop of a band walks through memory.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "loops/plan/bands.hpp"

namespace treadle::loops {

enum class Stride : std::uint8_t { none, near, far };

/// A loop of a band, as it would behave if it were the innermost.
struct Axis {
  int cost(const Units& units) const;
  bool has(Stride stride, const Units& units) const;

  Loop loop;
  std::map<int, std::vector<Stride>>
      strides;               ///< of each statement's accesses of arrays and scalars
  std::set<int> recurrent;   ///< the statements that depend on themselves along it
  std::set<int> stuttering;  ///< those with a subscript such as `j / 2`, which moves but repeats
  std::set<int> reusing;     ///< those in which it keeps to one element of an array
};
using Axes = std::vector<Axis>;

Axes axes_of(const Nest& nest, const Band& band, const Level& level);
/// With the best innermost loop for `units` moved to the end.
Axes best_last(Axes axes, const Units& units);
std::vector<Position> positions_of(const Axes& axes);

}  // namespace treadle::loops
