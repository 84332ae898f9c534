// Factors that span the ranks.
#pragma once

#include <mpi.h>

#include "direct/methods/direct_solver.hpp"

namespace treadle::detail {

/// For a square matrix on two ranks or more, whose communicator is `ranks`. All calls are
/// collective, and to be made within `together`. The analysis throws Declined if the factors do not
/// fit.
template <Scalar T>
AnyDirectSolver<T> make_mumps(MPI_Comm ranks, Symmetry symmetry, const DistCsr<T>& a,
                              const DirectOptions& options);

/// A DistributedFactory: the root factors alone, unless it lacks the memory or MUMPS is sooner.
template <Scalar T>
AnyDirectSolver<T> make_root_or_mumps(MPI_Comm ranks, DirectFactory<T> on_root, Symmetry symmetry,
                                      const DistCsr<T>& a, const DirectOptions& options);

}  // namespace treadle::detail
