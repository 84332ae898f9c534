#include <nanobind/stl/string.h>

#include <treadle/sparse/matrix.hpp>

#include "bindings.hpp"
#include "core/scalar.hpp"
#include "shared.hpp"
#include "sparse/matrix_access.hpp"

namespace treadle::python {
namespace {

using AnyMatrix = Shared<Matrix>;
using Factor = std::complex<double>;

template <Scalar T>
T factor_as(Factor factor) {
  if constexpr (detail::kIsComplex<T>) {
    return static_cast<T>(factor);
  } else {
    return static_cast<T>(factor.real());
  }
}

void make_matrix(AnyMatrix* self, const Sparse& a, int threads) {
  new (self) AnyMatrix(a, MatrixOptions{.threads = threads});
}

/// A row-major block comes as its transpose.
void multiply(const AnyMatrix& self, const Input& x, const Output& y, bool is_row_major,
              int operation, Factor alpha, Factor beta) {
  const auto vectors = is_row_major ? static_cast<std::int64_t>(x.shape(0)) : vectors_in(x);
  if (vectors == 0) return;
  self.use([&]<Scalar T>(const Matrix<T>& a) {
    a.multiply(elements<const T>(x), elements<T>(y),
               {.alpha = factor_as<T>(alpha),
                .beta = factor_as<T>(beta),
                .operation = static_cast<Operation>(operation),
                .vectors = vectors,
                .order = is_row_major ? Order::row_major : Order::column_major});
  });
}

nb::object entries(const AnyMatrix& self) {
  return self.entries(
      []<Scalar T>(const Matrix<T>& a) { return detail::MatrixAccess<T>::entries(a); });
}

std::int64_t nonzeros(const AnyMatrix& self) {
  return self.use([](const auto& a) { return a.nonzeros(); });
}

std::int64_t bytes_held(const AnyMatrix& self) {
  return self.use([](const auto& a) { return a.bytes(); });
}

std::string explain(const AnyMatrix& self) {
  return self.use([](const auto& a) { return a.format() + ": " + a.explain(); });
}

}  // namespace

void bind_matrix(nb::module_& core) {
  nb::class_<AnyMatrix>(core, "Matrix")
      .def("__init__", make_matrix)
      .def("multiply", multiply)
      .def("update", &AnyMatrix::update)
      .def("entries", entries)
      .def("nonzeros", nonzeros)
      .def("bytes", bytes_held)
      .def("explain", explain);
}

}  // namespace treadle::python
