// NumPy's and SciPy's arrays as the library takes them, and back. The package converts them first.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/complex.h>

#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "sparse/csr/foreign.hpp"

namespace treadle::python {

namespace nb = nanobind;

/// A vector, or vectors one after another as the columns of a matrix.
using Input = nb::ndarray<nb::ro, nb::f_contig, nb::device::cpu>;
using Output = nb::ndarray<nb::f_contig, nb::device::cpu>;

inline std::int64_t vectors_in(const Input& array) {
  return array.ndim() == 2 ? static_cast<std::int64_t>(array.shape(1)) : 1;
}

template <class T, class Array>
std::span<T> elements(const Array& array) {
  if (array.dtype() != nb::dtype<std::remove_const_t<T>>()) {
    throw nb::type_error("the arrays differ in type");
  }
  return {static_cast<T*>(array.data()), array.size()};
}

/// Calls `work(T{})` for the T that the array holds.
template <class... T, class Array, class Work>
void with_type_among(const Array& array, const Work& work) {
  const bool found = ((array.dtype() == nb::dtype<T>() && (work(T{}), true)) || ...);
  if (!found) throw nb::type_error("the array's type is not supported");
}

template <class Array, class Work>
void with_scalar_type(const Array& array, const Work& work) {
  with_type_among<double, float, std::complex<double>, std::complex<float>>(array, work);
}

/// Keeps the arrays of a SciPy matrix alive while the library reads them.
class Sparse {
 public:
  Sparse(detail::ForeignLayout layout, std::int64_t rows, std::int64_t cols, Input major,
         Input minor, Input values);

  const detail::ForeignMatrix* operator->() const { return &matrix_; }

 private:
  Input major_;
  Input minor_;
  Input values_;
  detail::ForeignMatrix matrix_;
};

/// Moves a value into a PyCapsule, which lives as long as the NumPy arrays that view its memory.
template <class Value>
class Capsule {
 public:
  explicit Capsule(Value value)
      : value_(new Value(std::move(value))),
        owner_(value_, [](void* given) noexcept { delete static_cast<Value*>(given); }) {}

  const Value* operator->() const { return value_; }

  template <class T>
  nb::object array_of(std::span<const T> part) const {
    return nb::ndarray<nb::numpy, T>(const_cast<T*>(part.data()), {part.size()}, owner_).cast();
  }

 private:
  Value* value_;
  nb::capsule owner_;
};

/// For messages, which may quote any bytes of a file or its name.
nb::object to_python(std::string_view text);

template <class T>
nb::object to_python(std::vector<T> values) {
  const Capsule capsule(std::move(values));
  return capsule.array_of(std::span<const T>(capsule->data(), capsule->size()));
}

/// (values, columns, offsets, shape)
template <Scalar T>
nb::object to_python(Csr<T> a) {
  const Capsule capsule(std::move(a));
  return nb::make_tuple(capsule.array_of(capsule->values()), capsule.array_of(capsule->columns()),
                        capsule.array_of(capsule->offsets()),
                        nb::make_tuple(capsule->rows(), capsule->cols()));
}

}  // namespace treadle::python
