// Cache blocking by graph partitioning, for unstructured meshes in any numbering. Users see it as
// `clusters`.
//
// The rows are cut into clusters that are compact in the matrix's graph. A product gathers the part
// of x that a cluster reads, works on that in cache with 16-bit columns, and scatters the cluster's
// rows of y. Two entries within a cluster that mirror each other exactly are a pair, and are stored
// once. So a matrix gains for as much of it as is symmetric, and no two threads write to one row.
#pragma once

#include <memory>
#include <vector>

#include "sparse/formats/candidate.hpp"

namespace treadle::detail {

/// Whether the matrix is square, and has no row too long for a cluster.
bool fits_clusters(const Pattern& a, const Team& team);

/// For a matrix that fits.
template <Scalar T>
std::unique_ptr<Format<T>> make_clusters(const Rows<T>& a, const Team& team);

template <Scalar T>
std::vector<Candidate<T>> cluster_candidates(const Rows<T>& a, const Team& team);

}  // namespace treadle::detail
