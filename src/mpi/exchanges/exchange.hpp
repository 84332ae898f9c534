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

}  // namespace treadle::detail
