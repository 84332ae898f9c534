#pragma once

#include "dist/layout.hpp"
#include "mpi/mpi_communicator.hpp"

namespace treadle::detail {

/// Collective, for a matrix of which each rank has some entries. A graph is cut on rank 0.
Placement place(const MpiCommunicator& comm, Layout layout, std::int64_t rows, std::int64_t cols,
                std::span<const std::int32_t> row_indices,
                std::span<const std::int32_t> column_indices);

}  // namespace treadle::detail
