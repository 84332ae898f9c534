#pragma once

#include <cstdint>
#include <span>

#include <treadle/mpi/matrix.hpp>

#include "dist/dist_csr.hpp"
#include "mpi/mpi_communicator.hpp"

namespace treadle::detail {

/// A matrix as the ranks hold it, on a communicator of its own, so that threads may use different
/// ones at once.
template <Scalar T>
struct HeldMatrix {
  MpiCommunicator comm;
  Team team;
  Layout layout;
  Exchange exchange;
  DistCsr<T> csr;

  /// The same with no entries, which is all that an update needs.
  HeldMatrix emptied() const {
    return {comm,
            team,
            layout,
            exchange,
            {Csr<T>(), csr.row_map.without_ghosts(), csr.column_map.without_ghosts()}};
  }

  /// These two give a matrix of the same size that lies in the same way. They are collective, and
  /// to be called within `together`.
  HeldMatrix with_lines(Indices offsets, Indices indices, std::span<const T> values) const;
  HeldMatrix with_entries(Triplets<T> entries) const;
};

/// Collective. From each rank's own compressed rows or columns, as `layout` says, each of `length`.
/// Throws Error unless those of all ranks make a matrix.
template <Scalar T>
HeldMatrix<T> hold_lines(MPI_Comm callers, Layout layout, std::int64_t length, Indices offsets,
                         Indices indices, std::span<const T> values,
                         const mpi::MatrixOptions& options);

/// Collective. From entries on any ranks.
template <Scalar T>
HeldMatrix<T> hold_entries(MPI_Comm callers, Triplets<T> entries,
                           const mpi::LayoutOptions& options);

inline mpi::Segment segment_of(const IndexMap& map) {
  return {map.first(), map.first() + map.owned()};
}

}  // namespace treadle::detail
