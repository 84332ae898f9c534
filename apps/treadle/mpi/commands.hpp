// The commands that use every rank of mpirun. An Error is thrown on all of them.
#pragma once

#include "commands.hpp"
#include "mpi/mpi_communicator.hpp"

namespace treadle::cli {

void multiply_on_ranks(const detail::Communicator& ranks, Arguments arguments);
Status solve_on_ranks(const detail::Communicator& ranks, Arguments arguments);
void calibrate_on_ranks(const detail::Communicator& ranks, const Arguments& arguments);

}  // namespace treadle::cli
