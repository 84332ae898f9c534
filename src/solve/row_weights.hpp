#pragma once

#include "core/scalar.hpp"
#include "sparse/rows.hpp"

namespace treadle::detail {

/// Weights that bring each row down to the size of a typical one. That size looks off the diagonal,
/// where penalties do not reach, and gives way to rows that are far smaller. Rows that are only
/// somewhat smaller are not scaled up: they cannot hide much, and would cost many iterations.
template <Scalar T>
Buffer<Real<T>> weigh_rows(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
