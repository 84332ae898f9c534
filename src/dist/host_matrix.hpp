// Products with a distributed matrix on the host.
#pragma once

#include <memory>

#include <treadle/sparse/matrix.hpp>

#include "dist/matrix_operator.hpp"

namespace treadle::detail {

template <Scalar T>
class HostMatrix : public MatrixOperator<T> {
 public:
  /// The block in which this rank does most of its work.
  virtual const Matrix<T>& main_block() const = 0;

 protected:
  using MatrixOperator<T>::MatrixOperator;
};

/// Collective. On several ranks the operator takes one product at a time, in which only the ghosts
/// travel, while the diagonal block is multiplied.
template <Scalar T>
std::unique_ptr<HostMatrix<T>> make_host_matrix(DistCsr<T> a, const Team& team);

/// Collective. r = b - A x, with each row summed in double precision.
template <Scalar T>
void wide_residual(const DistCsr<T>& a, const T* b, const T* x, T* r, const Team& team);

}  // namespace treadle::detail
