#pragma once

#include <treadle/sparse/matrix.hpp>

#include "sparse/csr/rows.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {

inline MatrixOptions options_for_a_solve(const Team& team) {
  return {.threads = team.size(), .expected_products = tuning::kProductsOfASolve};
}

/// What the solvers may do with a Matrix beyond its public interface.
template <Scalar T>
struct MatrixAccess {
  static Matrix<T> make(const Rows<T>& a, const Team& team);
  static void update(Matrix<T>& matrix, const Rows<T>& a);
  /// Exactly the entries that it was given.
  static Csr<T> entries(const Matrix<T>& matrix);
  /// Of one product on one core, roughly.
  static double cycles(const Matrix<T>& matrix);
};

/// y = alpha A x + beta y, for vectors that are known to have the right length.
template <Scalar T>
void product(const Matrix<T>& a, const T* x, T* y, T alpha = 1, T beta = 0) {
  a.multiply({x, x + a.cols()}, {y, y + a.rows()}, {.alpha = alpha, .beta = beta});
}

/// y = A x, returning the real part of conj(x) . y
template <Scalar T>
double product_dot(const Matrix<T>& a, const T* x, T* y) {
  return std::real(a.multiply_dot({x, x + a.cols()}, {y, y + a.rows()}));
}

}  // namespace treadle::detail
