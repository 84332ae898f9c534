// What a C program holds: an object of any scalar type. No exception leaves these functions.
#pragma once

#include <variant>

#include <treadle/core/numbering.hpp>

#include "c/arguments.hpp"
#include "c/described_matrix.hpp"
#include "c/status.hpp"

namespace treadle::c {

template <template <class> class Of>
struct Handle {
  template <class Options>
  Handle(const treadle_sparse& a, const DescribedMatrix& described, const Options& options)
      : held(described->make<Of>(options)),
        threads(options.threads),
        first_index(a.first_index),
        rows(a.rows),
        cols(a.cols) {}

  detail::OfAnyScalar<Of> held;
  int threads;
  int first_index;  ///< of the matrix that it was made from, which its messages count from
  std::int64_t rows;
  std::int64_t cols;
};

/// `options()` gives those of the C++ class.
template <class Object, class Options>
int create(const char* name, Object** object, const treadle_sparse* a, const Options& options) {
  return status_of([&] {
    check_present(name, static_cast<const void*>(object));
    *object = nullptr;
    const auto chosen = options();
    const DescribedMatrix described(a);
    const MessageNumbering numbering(a->first_index);
    *object = new Object(*a, described, chosen);
    return TREADLE_DONE;
  });
}

/// `work(held)` returns the status.
template <class Object, class Work>
int use(const char* name, Object* object, const Work& work) {
  return status_of([&] {
    check_present(name, object);
    const MessageNumbering numbering(object->first_index);
    return std::visit([&](auto& held) -> int { return work(held); }, object->held);
  });
}

template <class Object>
int update(const char* name, Object* object, const treadle_sparse* a) {
  return use(name, object, [&]<template <class> class Of, Scalar T>(Of<T>& held) {
    const DescribedMatrix described(a);
    if (described->values.index() != object->held.index())
      throw Error("an update cannot change the scalar type");
    if (a->rows != object->rows || a->cols != object->cols) {
      throw Error(fmt::format("an update must keep the size {} x {}, but a is {} x {}",
                              object->rows, object->cols, a->rows, a->cols));
    }
    described->lend<T>(object->threads, [&](const auto& csr) { held.update(csr); });
    return TREADLE_DONE;
  });
}

}  // namespace treadle::c
