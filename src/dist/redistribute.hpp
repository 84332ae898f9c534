// Moves entries between ranks. All calls are collective, and to be made within `together`.
#pragma once

#include <span>

#include <treadle/core/indices.hpp>

#include "dist/dist_csr.hpp"
#include "dist/layout.hpp"

namespace treadle::detail {

/// From each rank's own rows, which are known to be valid and have global column indices.
template <Scalar T>
DistCsr<T> from_own_rows(const IndexMap& rows, const IndexMap& columns, Indices offsets,
                         Indices indices, std::span<const T> values, const Team& team);

/// From entries with global indices that may lie on any rank. Each goes to its holder in the grid.
template <Scalar T>
DistCsr<T> distribute(Triplets<T> entries, const IndexMap& rows, const IndexMap& columns,
                      const Grid& grid, const Team& team);

/// The same matrix and partitions, with the entries held as the grid says.
template <Scalar T>
DistCsr<T> redistribute(const DistCsr<T>& a, const Grid& grid, const Team& team);

/// On the root, the matrix of which each rank has some entries. It is empty on the other ranks.
template <Scalar T>
Csr<T> gather_to_root(const Communicator& comm, Triplets<T> entries, const Team& team);

/// The whole matrix on the root, in the natural numbering.
template <Scalar T>
Csr<T> gather_to_root(const DistCsr<T>& a, const Team& team);

}  // namespace treadle::detail
