#pragma once

#include "precond/sweeps.hpp"

namespace treadle::detail {

/// Incomplete Cholesky factors of a Hermitian A, with its pattern. They are always definite, with
/// the sign of `sign`: while a pivot has another, the diagonal is enlarged (Manteuffel).
template <Scalar T>
SweepFactors<T> incomplete_cholesky(const Rows<T>& a, int sign, const Team& team);

}  // namespace treadle::detail
