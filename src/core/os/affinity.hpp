// The sets of processors that threads may run on.
#pragma once

#include <pthread.h>
#include <sys/types.h>

#include <bitset>

namespace treadle::detail {

/// Laid out as the kernel's masks, and as wide as its widest.
using ProcessorSet = std::bitset<8192>;

/// Of a process, or with 0 of the calling thread. Empty if there is no such process.
ProcessorSet affinity_of(pid_t process);

/// The calling thread's mask. Under `OMP_PROC_BIND` it is all of OpenMP's places instead, since the
/// runtime has pinned the thread to one of them.
ProcessorSet own_affinity();

/// The kernel leaves out what the cpuset forbids.
void set_affinity(const ProcessorSet& processors, pthread_t thread = pthread_self());

/// Lets the calling thread run on any processor of its cpuset while it lives.
class Unpinned {
 public:
  Unpinned() { set_affinity(ProcessorSet().set()); }
  Unpinned(const Unpinned&) = delete;
  Unpinned& operator=(const Unpinned&) = delete;
  ~Unpinned() { set_affinity(before_); }

 private:
  ProcessorSet before_ = affinity_of(0);
};

}  // namespace treadle::detail
