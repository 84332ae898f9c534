// MUMPS keeps state in Fortran modules, so a process may be in only one call of it at a time.
#pragma once

#include <mutex>

#include "comm/communicator.hpp"

namespace treadle::detail {

/// For a call that waits for no other rank.
std::unique_lock<std::mutex> lock_mumps();

/// Collective. Returns once every rank has its lock, in whatever order their threads came.
std::unique_lock<std::mutex> lock_mumps(const Communicator& comm);

}  // namespace treadle::detail
