// The only user of MPI's calls, and so the one place where its traps are closed: counts of type
// int, sends that may not be buffered, and the caller's own messages.
#pragma once

#include <mpi.h>

#include <memory>
#include <optional>
#include <span>

#include <treadle/mpi/detail/on_ranks.hpp>

#include "comm/communicator.hpp"

namespace treadle::detail {

/// Ranks on a private duplicate of the caller's communicator. Copies share it.
class MpiCommunicator : public Communicator {
 public:
  /// Collective.
  explicit MpiCommunicator(MPI_Comm callers);

  /// The same ranks, with messages that never meet these. Collective.
  MpiCommunicator duplicate() const;

  /// For a library that takes a communicator. It lasts as long as any copy of this one.
  MPI_Comm handle() const { return handle_; }

  /// A barrier in which ranks sleep, and so leave their cores to those that are yet to come.
  void rest_until_all_come() const;

  /// Sums by MPI_Allreduce alone. Like messages, these are no check.
  void allreduce(std::span<float> values) const;
  void allreduce(std::span<double> values) const;

 private:
  MpiCommunicator(const std::shared_ptr<const MPI_Comm>& handle, std::optional<int> ranks_on_node);

  MPI_Comm handle_;  // which the transport keeps alive
};

/// Between MPI_Init and MPI_Finalize.
bool mpi_is_running();

/// Collective, as `on_ranks` is. For an object that outlives the call.
MpiCommunicator own_duplicate(MPI_Comm callers);

}  // namespace treadle::detail
