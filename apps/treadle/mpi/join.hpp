#pragma once

#include <treadle/core/threads.hpp>

namespace treadle::cli {

/// Starts MPI. Throws Error if the launcher does not suit this MPI, and ends the process if the
/// other ranks do not come.
void join_job(const Launch& job);

}  // namespace treadle::cli
