// The inner level of the iteration for a saddle point [K G; H C] (see saddle_split.hpp): block
// elimination, with S = C - H diag(K)^-1 G in place of the Schur complement, like PETSc's
// PCFIELDSPLIT with `selfp`. S and the iteration on it span the ranks, since a rank may hold
// nothing but constraints.
//
// A flexible method gets an inner CG on S, and any other one multigrid cycle. CG and MINRES get
// only the diagonal blocks, with one sign, which makes the preconditioner definite.
#pragma once

#include "precond/precond.hpp"

namespace treadle::detail {

/// Throws Declined if a dense row or column would fill S.
template <Scalar T>
AnyPrecond<T> make_schur(const Host& host, const PrecondMatrix<T>& a,
                         const PrecondOptions<T>& options);

}  // namespace treadle::detail
