// Small dense blocks, for meshes with several unknowns a node: one index serves a whole block. Of a
// symmetric matrix only the lower triangle is kept, and each block is used twice while in
// registers.
#pragma once

#include <vector>

#include "sparse/formats/candidate.hpp"

namespace treadle::detail {

/// Offers for each block size, and for nodes that follow the mesh. `a` must have entries.
template <std::floating_point T>
std::vector<Candidate<T>> offer_blocks(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
