#include <treadle/sparse/matrix.hpp>

#include "c/handle.hpp"

using namespace treadle;

struct treadle_matrix : c::Handle<Matrix> {
  using Handle::Handle;
};

int treadle_matrix_create(const treadle_sparse* a, int threads, treadle_matrix** matrix) {
  return c::create("matrix", matrix, a, [=] { return MatrixOptions{threads}; });
}

int treadle_matrix_multiply(const treadle_matrix* matrix, int operation, const void* x, void* y) {
  return c::use("matrix", matrix, [&]<Scalar T>(const Matrix<T>& a) {
    const Operation side = c::operation_of(operation);
    const bool plain = side == Operation::plain;
    a.multiply(c::vector_at<const T>("x", x, plain ? a.cols() : a.rows()),
               c::vector_at<T>("y", y, plain ? a.rows() : a.cols()), {.operation = side});
    return TREADLE_DONE;
  });
}

int treadle_matrix_update(treadle_matrix* matrix, const treadle_sparse* a) {
  return c::update("matrix", matrix, a);
}

void treadle_matrix_destroy(treadle_matrix* matrix) {
  delete matrix;
}
