// y = A x across ranks, by each of the exchanges. All calls are collective, and to be made within
// `together`. An operator takes one product at a time.
#pragma once

#include <treadle/sparse/matrix.hpp>

#include "dist/operator.hpp"
#include "mpi/held_matrix.hpp"

namespace treadle::detail {

template <Scalar T>
struct LaidOutProduct {
  AnyOperator<T> op;
  const Matrix<T>* main_block;  ///< in which this rank does most of its work
};

template <Scalar T>
LaidOutProduct<T> make_product(HeldMatrix<T> a);

// These take a rank's own columns, with the global numbers of their rows.

template <Scalar T>
LaidOutProduct<T> overlapped_product(const Csr<T>& columns, const IndexMap& rows, const Team& team);

template <Scalar T>
LaidOutProduct<T> replicated_product(Csr<T> columns, const IndexMap& rows,
                                     const MpiCommunicator& comm, Exchange exchange,
                                     const Team& team);

}  // namespace treadle::detail
