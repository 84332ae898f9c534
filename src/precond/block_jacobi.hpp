#pragma once

#include <functional>

#include "precond/precond.hpp"

namespace treadle::detail {

/// Block Jacobi, or additive Schwarz without overlap, like PETSc's PCBJACOBI: what `make` builds
/// from each rank's diagonal block. In one process that is the whole matrix.
template <Scalar T>
AnyPrecond<T> make_block_jacobi(const PrecondMatrix<T>& a, const Team& team,
                                const std::function<AnyPrecond<T>(const PrecondMatrix<T>&)>& make);

}  // namespace treadle::detail
