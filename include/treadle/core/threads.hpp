#pragma once

#include <cstdint>
#include <string_view>

#include <treadle/core/options.hpp>

namespace treadle {

/// Returns the value to give as `threads` from now on. Under `ulimit -v` or `-d` that is at most
/// one for each 128 MiB left, so that their stacks leave room for the data, and they are started at
/// once. Without such a limit it is `options.threads`.
int reserve_threads(ThreadOptions options = {});

enum class Launcher : std::uint8_t {
  none,
  open_mpi,  ///< its mpirun
  hydra,     ///< the mpiexec of MPICH and of its descendants
  slurm,     ///< srun
};

std::string_view name(Launcher launcher);

/// What a launcher's variables say of this process. The ranks of a node share its processors.
struct Launch {
  Launcher launcher = Launcher::none;
  int ranks = 0;  ///< 0 without a launcher, or if `ranks_variable` has been unset
  int rank = 0;
  int node_ranks = 1;
  const char* ranks_variable = "";
};

/// Reads the environment, and needs no MPI.
Launch current_launch();

}  // namespace treadle
