// What factors would cost, without an ordering, in the time of a few products.
//
// Nested dissection cuts n rows into n / m parts of m rows, for m = n / 2, n / 4 and so on. Each
// part has a front about as large as its surface, and a breadth-first search shows the surface of a
// ball of every size. On meshes the flops come out within a factor of about two. They are too high
// where the graph has narrow necks, which a search passes and an ordering finds.
#pragma once

#include "direct/cost.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// The entries, operations and cycles of Cholesky's factor, or with two `sides` of L U.
FactorCost forecast_factors(const Pattern& a, int sides, bool is_complex, const Team& team);

/// Of a sample of rows, those whose neighbours are all joined, so that they leave no fill. They are
/// the leaves of a network, with any number of unknowns at a node.
double leaf_share(const Pattern& a);

/// The cycles of the analysis that would come before them.
double forecast_analysis(const Pattern& a);

}  // namespace treadle::detail
