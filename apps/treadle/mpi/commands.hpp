#pragma once

#include "commands/commands.hpp"

namespace treadle::cli {

/// Runs a command on every rank of mpirun. An Error is thrown on all of them, and only the first
/// gets the status.
Status run_on_ranks(const Arguments& arguments);

}  // namespace treadle::cli
