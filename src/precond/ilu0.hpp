#pragma once

#include "precond/precond.hpp"

namespace treadle::detail {

/// ILU(0): factors with the pattern of A, whose product equals A on that pattern and the diagonal.
/// A pivot that vanishes is replaced by the largest entry of its row.
template <Scalar T>
AnyPrecond<T> make_ilu0(const Host& host, const PrecondMatrix<T>& a,
                        const PrecondOptions<T>& options);

}  // namespace treadle::detail
