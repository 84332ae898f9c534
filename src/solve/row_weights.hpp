#pragma once

#include "core/scalar.hpp"
#include "sparse/rows.hpp"

namespace treadle::detail {

/// Weights that bring each row down to the size of a typical one. The typical size comes from off
/// the diagonal, where penalties do not reach, so it is right even if most rows carry a penalty.
/// Smaller rows are not scaled up: they hide nothing, and would cost many iterations.
template <Scalar T>
Buffer<Real<T>> weigh_rows(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
