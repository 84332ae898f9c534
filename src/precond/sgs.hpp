#pragma once

#include <utility>

#include "precond/jacobi.hpp"
#include "precond/sweeps.hpp"

namespace treadle::detail {

/// Symmetric Gauss-Seidel (SSOR with omega = 1): L, D and U are those of A.
template <Scalar T>
AnyPrecond<T> make_sgs(const Host& host, const PrecondMatrix<T>& a,
                       const PrecondOptions<T>& /*options*/) {
  const Rows<T>& rows = a.csr.local;
  SweepFactors<T> f{{rows, Sweep::down, host.team},
                    {rows, Sweep::up, host.team},
                    inverse_diagonal(rows, host.team)};
  f.scale_rows(host.team);
  return make_sweeps(std::move(f));
}

}  // namespace treadle::detail
