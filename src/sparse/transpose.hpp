#pragma once

#include "sparse/rows.hpp"

namespace treadle::detail {

template <Scalar T>
Csr<T> transpose(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
