#pragma once

#include "precond/precond.hpp"

namespace treadle::detail {

/// Inverts small blocks on the diagonal, like PETSc's PCPBJACOBI: the unknowns of a mesh point, or
/// else a few rows at a time.
template <Scalar T>
AnyPrecond<T> make_point_block_jacobi(const Host& host, const PrecondMatrix<T>& a,
                                      const PrecondOptions<T>& options);

}  // namespace treadle::detail
