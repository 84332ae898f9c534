#pragma once

#include "precond/sweeps.hpp"

namespace treadle::detail {

/// Factors with the pattern of A, whose product equals A on that pattern and the diagonal. A pivot
/// that vanishes is replaced by the largest entry of its row.
template <Scalar T>
SweepFactors<T> incomplete_lu(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
