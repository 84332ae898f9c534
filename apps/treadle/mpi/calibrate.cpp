#include <sched.h>

#include <algorithm>
#include <cstring>

#include "calibration.hpp"
#include "core/os/processors.hpp"
#include "files.hpp"
#include "model/node_speeds.hpp"
#include "mpi/ping_pong.hpp"
#include "mpi_commands.hpp"

namespace treadle::cli {

void calibrate_on_ranks(const detail::Communicator& ranks, const Arguments& arguments) {
  const bool is_first = ranks.rank() == 0;
  ranks.together([&] {
    if (is_first) check_outputs(arguments);
  });
  MachineFile measured;
  if (ranks.size() > 1) measured.network = measure_network(ranks);
  ranks.attempt([&] {
    if (!is_first) return;
    // mpirun has bound this rank to one core, and it is to measure the whole node.
    cpu_set_t all{};
    std::memset(&all, 0xff, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    const int cores = detail::node_processors();
    measured.cores =
        detail::measure_cores(arguments.threads > 0 ? std::min(arguments.threads, cores) : cores);
    report_calibration(measured, arguments);
  });
  ranks.rest_until_all_come();
  ranks.check();
}

}  // namespace treadle::cli
