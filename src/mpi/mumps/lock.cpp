#include "mpi/mumps/lock.hpp"

#include <mpi.h>

#include <cmath>

namespace treadle::detail {
namespace {

std::mutex& mumps_mutex() {
  static std::mutex mutex;
  return mutex;
}

}  // namespace

std::unique_lock<std::mutex> lock_mumps() {
  return std::unique_lock(mumps_mutex());
}

// A group waits for one process's lock while it holds only those of lower ranks in the world. So no
// cycle of waiting groups can form, and each round gains a lock for good.
std::unique_lock<std::mutex> lock_mumps(const Communicator& comm) {
  int own = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &own);
  std::unique_lock lock(mumps_mutex(), std::defer_lock);
  for (;;) {
    comm.check();
    const bool has_lock = lock.owns_lock() || lock.try_lock();
    const double first_without = -comm.max(has_lock ? -HUGE_VAL : -own);
    if (std::isinf(first_without)) return lock;
    if (has_lock && own > first_without) lock.unlock();
    if (!has_lock && own == first_without) lock.lock();
  }
}

}  // namespace treadle::detail
