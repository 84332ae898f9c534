// A vertex separator of one level, and its refinement.
#pragma once

#include <array>
#include <vector>

#include "sparse/ordering/dissection/hierarchy.hpp"

namespace treadle::detail::dissection {

/// Of the left half, the right half and the separator.
using Weights = std::array<int, 3>;

/// The separator's weight over the product of the halves'. Lopsided ones cost far more.
double cost_of(const Weights& weights);

struct Bisection {
  std::vector<Side> sides;
  std::vector<int> separator;
  Weights weights{};

  double cost() const { return cost_of(weights); }
};

/// The best of several, each grown on the coarsest level and refined on the way to the finest.
Bisection bisect(const Hierarchy& levels, const Team& team);

/// Moves the separator to the least vertex cut in a band round it, by a maximum flow. Returns
/// false, and changes nothing, if that costs no less.
bool refine_by_flow(const Level& level, Bisection& bisection);

}  // namespace treadle::detail::dissection
