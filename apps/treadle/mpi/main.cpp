// What `treadle` becomes under mpirun.
#include <csignal>

#include <treadle/core/error.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "mpi_agreement.hpp"
#include "mpi_commands.hpp"

namespace treadle::cli {
namespace {

Status run_on_ranks(int argc, const char* const* argv) {
  const detail::Communicator ranks(MPI_COMM_WORLD);
  try {
    std::optional<Arguments> arguments;
    ranks.together([&] { arguments = parse_arguments(argc, argv); });
    check_same_job(ranks, arguments);
    if (!arguments) return Status::done;
    if (arguments->command == Command::solve) return solve_on_ranks(ranks, *arguments);
    if (arguments->command == Command::multiply) {
      multiply_on_ranks(ranks, *arguments);
    } else if (arguments->command == Command::calibrate) {
      calibrate_on_ranks(ranks, *arguments);
    } else {
      throw Error("this command uses one rank; run it with treadle");
    }
    return Status::done;
  } catch (const Error& error) {  // on every rank
    if (ranks.rank() == 0) tell(error.what());
    return Status::bad_input;
  } catch (const std::exception& error) {
    tell(error.what());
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
  const treadle::cli::Status status = treadle::cli::run_on_ranks(argc, argv);
  MPI_Finalize();
  return static_cast<int>(status);
} catch (const std::exception& error) {
  treadle::cli::tell(error.what());
  return static_cast<int>(treadle::cli::Status::bad_input);
}
