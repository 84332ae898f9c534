#pragma once

#include "precond/precond.hpp"

namespace treadle::detail {

/// IC(0): incomplete Cholesky factors of a Hermitian A, with its pattern. They are always definite,
/// with the sign of the options: while a pivot has another, the diagonal is enlarged (Manteuffel).
template <Scalar T>
AnyPrecond<T> make_ic0(const Host& host, const PrecondMatrix<T>& a,
                       const PrecondOptions<T>& options);

}  // namespace treadle::detail
