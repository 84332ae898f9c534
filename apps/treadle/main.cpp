#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <exception>
#include <iostream>
#include <limits>
#include <new>

#include <treadle/core/error.hpp>

#include "calibration.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "core/os/memory.hpp"
#include "device.hpp"
#include "files.hpp"
#include "launch.hpp"
#include "model/node_speeds.hpp"
#include "product_summary.hpp"

namespace treadle::cli {
namespace {

Status run_command(const Arguments& arguments, Summary& summary) try {
  check_outputs(arguments);
  if (arguments.command == Command::scan) return scan(arguments, summary);
  if (arguments.command == Command::convert) return convert(arguments, summary);
  if (arguments.matrix.empty()) return plan_by_formulas(arguments, summary);
  const Stopwatch reading;
  detail::LoadedMatrix matrix = matrix_operand(arguments);
  std::visit(
      [&](const auto& a) { add_size({a.rows(), a.cols(), a.nonzeros()}, arguments, summary); },
      matrix.csr);
  summary.field("read_seconds", reading.seconds());

  if (arguments.command == Command::info) return info(std::move(matrix), arguments, summary);
  if (arguments.command == Command::plan) return plan(matrix, arguments, summary);
  if (arguments.command == Command::solve) return solve(std::move(matrix), arguments, summary);
  return multiply(std::move(matrix), arguments, summary);
} catch (const std::bad_alloc&) {
  throw Error(fmt::format("{}: out of memory", arguments.matrix + arguments.column));
}

/// OpenMP ends the process if `ulimit` leaves no room for a thread's stack. So under a limit, only
/// threads that fit easily are used, and they start before the data takes their room.
int threads_that_fit(int wanted) {
  constexpr std::int64_t kBytesAThread = 128 << 20;  // about twice its stack and malloc arena
  const std::int64_t left = detail::address_space_left();
  if (left == std::numeric_limits<std::int64_t>::max()) return wanted;
  const detail::Team team(
      std::clamp<std::int64_t>(left / kBytesAThread, 1, detail::Team(wanted).size()));
  team.for_each(team.size(), [](std::int64_t) {});
  return team.size();
}

/// Where all ranks have the same arguments, only rank 0 speaks. The others would say the same, and
/// by failing have mpirun end it too soon.
std::optional<Arguments> arguments_on(const Launch& launch, int argc, char* const* argv) try {
  if (launch.repeats_first_rank) std::cout.setstate(std::ios::failbit);
  return parse_arguments(argc, argv);
} catch (const Error&) {
  if (!launch.repeats_first_rank) throw;
  return std::nullopt;
}

Status run(int argc, char* const* argv) {
  const Launch launch({argv + 1, argv + argc});
  std::optional<Arguments> arguments = arguments_on(launch, argc, argv);
  if (!arguments) return Status::done;
  if (launch.ranks > 0 && arguments->device == Device::cuda) {
    if (launch.repeats_first_rank) return Status::done;
    throw Error("--device cuda uses one GPU from one process; run it without mpirun");
  }
  const std::optional<std::string> gpu = claim_device(arguments->device, argv);
  const bool uses_ranks = arguments->command == Command::multiply ||
                          arguments->command == Command::solve ||
                          arguments->command == Command::calibrate;
  if (launch.ranks > 0 && uses_ranks) become("treadle-mpi", "MPI", argv);
  if (launch.ranks > 1) {
    if (launch.repeats_first_rank) return Status::done;
    // The ranks of another command would wait for ever for this one to join them.
    if (launch.has_several_commands) {
      throw Error("this command uses one rank, and cannot share mpirun with another");
    }
    if (launch.rank > 0) {
      throw Error(fmt::format(
          "this command uses one rank, and would not run on rank {}, whose arguments may differ; "
          "to run it on each, unset OMPI_COMM_WORLD_SIZE",
          launch.rank));
    }
    tell(
        "warning: this command uses one rank, and runs on the first; to run it on each, unset "
        "OMPI_COMM_WORLD_SIZE");
  }
  if (uses_ranks && (arguments->layout != Layout::rows || arguments->names_exchange))
    tell("warning: this run was not started by mpirun, so it has one rank, and no layout");
  arguments->threads = arguments->solver.threads = threads_that_fit(arguments->threads);
  if (arguments->command == Command::calibrate) {
    check_outputs(*arguments);
    report_calibration(
        {detail::measure_cores(detail::Team(arguments->threads).one_a_processor().size())},
        *arguments);
    return Status::done;
  }
  Summary summary;
  const Status status = run_command(*arguments, summary);
  if (gpu && !summary.text().empty()) {  // a scan that prints its totals says nothing else
    summary.line("device", *gpu);
    summary.field("device", *gpu);
  }
  print(summary, *arguments);
  return status;
}

}  // namespace
}  // namespace treadle::cli

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails like any other
  try {
    return static_cast<int>(treadle::cli::run(argc, argv));
  } catch (const std::exception& error) {
    treadle::cli::tell(error.what());
    return static_cast<int>(treadle::cli::Status::bad_input);
  }
}
