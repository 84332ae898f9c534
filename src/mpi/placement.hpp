// Where a matrix goes of which each rank has some entries. Both calls are collective, and to be
// made within `together`.
#pragma once

#include <utility>

#include <treadle/mpi/csr.hpp>

#include "comm/communicator.hpp"
#include "dist/layout.hpp"

namespace treadle::detail {

/// The layout and the exchange that the options name, or else the best that are predicted.
template <Scalar T>
std::pair<Layout, Exchange> choose_layout(const Communicator& comm, const Triplets<T>& entries,
                                          const mpi::LayoutOptions& options, const Team& team);

/// Who is to own x and y. A graph is partitioned on the root.
template <Scalar T>
Placement place(const Communicator& comm, const Triplets<T>& entries, Layout layout);

}  // namespace treadle::detail
