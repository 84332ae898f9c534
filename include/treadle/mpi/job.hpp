// For a program whose ranks do one job.
#pragma once

#include <functional>

#include <mpi.h>

#include <treadle/core/options.hpp>
#include <treadle/model/machine.hpp>

namespace treadle::mpi {

/// Runs `work`, which must not be collective itself, on every rank. If it throws on any, all throw
/// the same Error.
void together(MPI_Comm ranks, const std::function<void()>& work);

/// As treadle::measure_machine, for the whole node of the first rank, while the others sleep. With
/// two ranks or more it also times messages between the first and the last. Only the first rank's
/// result has `cores`.
Machine measure_machine(MPI_Comm ranks, ThreadOptions options = {});

}  // namespace treadle::mpi
