#pragma once

#include "direct/factorization.hpp"

namespace treadle::detail {

/// What `make` gives for a matrix in one process. On several ranks the root gathers the matrix and
/// factors it alone, like PETSc's PCTELESCOPE; all calls are then collective, and to be made within
/// `together`. Throws Declined if the root cannot hold it.
template <Scalar T>
AnyFactorization<T> make_gathered(FactorizationFactory<T> make, const DistCsr<T>& a,
                                  const DirectOptions& options);

}  // namespace treadle::detail
