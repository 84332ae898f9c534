#include "core/os/affinity.hpp"

#include <omp.h>
#include <sched.h>

#include <vector>

namespace treadle::detail {

ProcessorSet affinity_of(pid_t process) {
  ProcessorSet processors;
  sched_getaffinity(process, sizeof processors, reinterpret_cast<cpu_set_t*>(&processors));
  return processors;
}

ProcessorSet own_affinity() {
  ProcessorSet processors = affinity_of(0);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) processors.set(id);
  }
  return processors;
}

void set_affinity(const ProcessorSet& processors, pthread_t thread) {
  pthread_setaffinity_np(thread, sizeof processors,
                         reinterpret_cast<const cpu_set_t*>(&processors));
}

}  // namespace treadle::detail
