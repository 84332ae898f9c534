// Operations on a distributed matrix. They are collective unless they say otherwise, and to be
// called within `together`.
#pragma once

#include <cstdint>
#include <span>

#include "dist/dist_csr.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {

/// Row i is that of `a`, if any, followed by that of `b`. The result has the shape of `b`, and the
/// last columns of `a` get the numbers in `renumbered`. It needs no message.
template <Scalar T>
CsrArrays<T> concatenate_rows(const Rows<T>& a, const Rows<T>& b,
                              std::span<const std::int32_t> renumbered, const Team& team);

/// The same matrix with no ghost rows: their entries are sent to the owners, and added there.
template <Scalar T>
DistCsr<T> assembled(const DistCsr<T>& a, const Team& team);

/// A matrix of these entries, without the ghost columns that have none.
template <Scalar T>
DistCsr<T> pruned(Csr<T> entries, const IndexMap& rows, const IndexMap& columns);

/// These two send nothing: `local` is transposed, and ghost columns become ghost rows.
template <Scalar T>
DistCsr<T> transpose(const DistCsr<T>& a, const Team& team) {
  return {transpose(a.local, team), a.column_map, a.row_map};
}
template <Scalar T>
DistCsr<T> adjoint(const DistCsr<T>& a, const Team& team) {
  return {adjoint(a.local, team), a.column_map, a.row_map};
}

/// R A P, like PETSc's MatPtAP (see sparse/csr/galerkin.hpp), of matrices with no ghost rows.
template <Scalar L>
DistCsr<Wide<L>> galerkin_product(const DistCsr<L>& r, const DistCsr<Wide<L>>& a,
                                  const DistCsr<L>& p, const Team& team);

}  // namespace treadle::detail
