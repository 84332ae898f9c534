#pragma once

#include "core/scalar.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

template <Scalar T>
Csr<T> transpose(const Rows<T>& a, const Team& team);

/// The conjugate transpose.
template <Scalar T>
Csr<T> adjoint(const Rows<T>& a, const Team& team) {
  Csr<T> result = transpose(a, team);
  if constexpr (kIsComplex<T>) {
    for (T& value : result.values()) value = conjugate(value);
  }
  return result;
}

}  // namespace treadle::detail
