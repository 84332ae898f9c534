// The matrix of the normal equations of B C, where C is diagonal and B is tall.
#pragma once

#include <span>
#include <vector>

#include "direct/cost.hpp"

namespace treadle::detail {

/// A dense row would fill B' B, so the few that there are stay apart, as D. With S for the other
/// rows, the matrix is [S' S, D'; D, -I], whose Schur complement is B' B. Its diagonal is stored.
///
/// Throws Declined if even the product is beyond the limits.
template <Scalar W>
Csr<W> normal_matrix(const Rows<W>& b, std::span<const double> scales, const Limits& limits,
                     const Team& team);

}  // namespace treadle::detail
