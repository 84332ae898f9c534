#pragma once

#include "precond/inverse.hpp"

namespace treadle::detail {

/// Inverts the blocks on the diagonal: the unknowns of a mesh point, or else 4 rows at a time.
template <Scalar T>
AnyInverse<T> make_block_jacobi(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
