// What `treadle` becomes under mpirun.
#include <csignal>
#include <new>

#include <treadle/core/error.hpp>

#include "mpi/agreement.hpp"
#include "mpi/commands.hpp"
#include "mpi/world.hpp"
#include "output/console.hpp"

namespace treadle::cli {
namespace {

Status run_job(int argc, const char* const* argv) {
  try {
    std::optional<Arguments> arguments;
    mpi::together(MPI_COMM_WORLD, [&] { arguments = parse_arguments(argc, argv); });
    check_same_job(arguments);
    return arguments ? run_on_ranks(*arguments) : Status::done;
  } catch (const Error& error) {  // on every rank
    if (is_first_rank()) tell(error.what());
    return Status::bad_input;
  } catch (const std::exception& error) {
    tell(dynamic_cast<const std::bad_alloc*>(&error) ? "out of memory" : error.what());
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(Status::bad_input));
    return Status::bad_input;
  }
}

}  // namespace
}  // namespace treadle::cli

int main(int argc, char** argv) try {
  std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails like any other
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const treadle::cli::Status status = treadle::cli::run_job(argc, argv);
  MPI_Finalize();
  return static_cast<int>(status);
} catch (const std::exception& error) {
  treadle::cli::tell(error.what());
  return static_cast<int>(treadle::cli::Status::bad_input);
}
