// Which program and which rank run a command. The programs that link MPI and CUDA are apart, so
// that no other run pays for loading them.
#pragma once

#include <optional>

#include "arguments.hpp"

namespace treadle::cli {

/// Parses the arguments, and execs `treadle-mpi` or `treadle-cuda` if the command is for one of
/// them. Returns nothing if this process has no work left: after --help, or on a spare rank.
std::optional<Arguments> launch(int argc, char* const* argv);

}  // namespace treadle::cli
