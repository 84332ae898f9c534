#pragma once

#include <treadle/model/machine.hpp>

#include "mpi/mpi_communicator.hpp"

namespace treadle::detail {

/// Collective, for two ranks or more. Times messages between the first and the last, which are the
/// likeliest to be on different nodes.
Network measure_network(const MpiCommunicator& comm);

}  // namespace treadle::detail
