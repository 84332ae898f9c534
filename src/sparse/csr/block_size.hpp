#pragma once

#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// How many consecutive unknowns of a square matrix belong to one mesh point: the size, up to 6,
/// of the blocks that its entries fill, or 1 if they fill none.
int block_size_of(const Pattern& a);

}  // namespace treadle::detail
