#pragma once

#include <span>

#include "core/scalar.hpp"

namespace treadle::detail {

/// Inverts a small square matrix in place, and returns its rank. Pivots under `negligible`, once
/// the diagonal is scaled to 1, count as zero; the result is then a generalised inverse.
template <Scalar W>
int invert_dense(std::span<W> a, int size, double negligible);

}  // namespace treadle::detail
