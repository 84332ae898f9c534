#pragma once

#include <mpi.h>

#include <functional>

namespace treadle::detail {

class MpiCommunicator;

/// Runs a library call on the duplicate that the caller's communicator keeps for such calls.
///
/// Nothing tells which thread of another rank a thread means to meet. So once two of these calls
/// overlap on any rank, they and all later ones on that communicator throw Error on every rank.
void on_ranks(MPI_Comm callers, const std::function<void(const MpiCommunicator&)>& call);

}  // namespace treadle::detail
