#pragma once

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// A square matrix whose last rows may lie in other arrays, as those of a rank's ghosts do. In the
/// last columns, they have only their diagonal.
template <Scalar T>
struct StackedRows {
  Rows<T> top;
  Rows<T> bottom{};
};

template <Scalar T>
const T* find_entry(const StackedRows<T>& a, std::int64_t row, std::int64_t column) {
  return row < a.top.rows ? find_entry(a.top, row, column)
                          : find_entry(a.bottom, row - a.top.rows, column);
}

template <Scalar T>
T value_at(const StackedRows<T>& a, std::int64_t row, std::int64_t column) {
  const T* const entry = find_entry(a, row, column);
  return entry ? *entry : T{};
}

}  // namespace treadle::detail
