// The cost of BSR and symmetric BSR, for meshes with several unknowns a node.
#pragma once

#include <vector>

#include "sparse/formats/candidate.hpp"

namespace treadle::detail {

/// Candidates for each block size, and for the matrix's inodes. `a` must have entries.
template <std::floating_point T>
std::vector<Candidate<T>> bsr_candidates(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
