#pragma once

#include <memory>

#include "sparse/formats/format.hpp"

namespace treadle::detail {

/// CSR as it stands. Each product cuts the rows and entries into equal parts, through the middle of
/// a row where need be, so it takes no set-up and no row is too long.
template <Scalar T>
std::unique_ptr<Format<T>> make_compressed_rows(Csr<T> a);

}  // namespace treadle::detail
