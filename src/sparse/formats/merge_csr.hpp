#pragma once

#include <memory>

#include "sparse/formats/format.hpp"

namespace treadle::detail {

/// CSR with merge-based SpMV (Merrill and Garland). The merge path of rows and entries is cut into
/// equal parts, even within a row, so no row is too long. Users see it as `csr`.
template <Scalar T>
std::unique_ptr<Format<T>> make_merge_csr(Csr<T> a);

}  // namespace treadle::detail
