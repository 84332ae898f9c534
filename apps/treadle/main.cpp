// Which program and which rank run a command. The programs that link MPI and CUDA are apart, so
// that no other run pays for loading them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <csignal>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <iostream>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include <treadle/core/error.hpp>
#include <treadle/core/numbering.hpp>
#include <treadle/core/threads.hpp>

#include "arguments.hpp"
#include "commands/commands.hpp"
#include "commands/operands.hpp"
#include "device.hpp"
#include "output/console.hpp"
#include "output/files.hpp"
#include "output/results.hpp"
#include "sibling.hpp"

namespace treadle::cli {
namespace {

std::string_view from_environment(const char* variable) {
  const char* const text = std::getenv(variable);
  return text != nullptr ? text : "";
}

/// As in `mpirun a : b`. Only Open MPI tells.
bool shares_launcher(const Launch& job) {
  const std::string_view commands = from_environment("OMPI_NUM_APP_CTX");
  return job.launcher == Launcher::open_mpi && !commands.empty() && commands != "1";
}

/// Whether the launcher gave these words to this program on every rank, and not to a script that
/// may call it on some only. Only Open MPI tells.
bool all_ranks_run(const Launch& job, std::span<char* const> words) {
  return job.launcher == Launcher::open_mpi && !shares_launcher(job) &&
         std::filesystem::path(words[0]).filename() == from_environment("OMPI_COMMAND") &&
         fmt::format("{}", fmt::join(words.subspan(1), " ")) == from_environment("OMPI_ARGV");
}

/// Throws if this later rank could spoil the output, should rank 0 have the same arguments.
void check_may_repeat(const Launch& job, const Arguments& arguments) {
  const auto refuse = [&](std::string_view cause) {
    throw Error(fmt::format("rank {} {}; if its input is its own, unset {}", job.rank, cause,
                            job.ranks_variable));
  };
  for (const std::string& input : {arguments.matrix, arguments.column, arguments.keys}) {
    std::error_code absent;
    if (input == "-" || input == "/dev/stdin") refuse("may not get the standard input");
    if (std::filesystem::equivalent(input, arguments.output, absent))
      refuse("may read what another has already written over " + input);
  }
}

/// For a command that uses one rank, in a job of several.
void check_runs_alone(const Launch& job, const Arguments& arguments, bool others_skip) {
  // The ranks of another command would wait for this one to join them.
  if (shares_launcher(job))
    throw Error("this command uses one rank, and cannot share mpirun with another");
  if (job.rank > 0) check_may_repeat(job, arguments);
  if (others_skip) {
    tell("warning: this command uses one rank, and runs on the first");
  } else {
    tell(fmt::format("warning: this command uses one rank, so rank {} of {} runs it alone",
                     job.rank, job.ranks));
  }
}

/// Parses the arguments, and execs `treadle-mpi` or `treadle-cuda` if the command is for one of
/// them. Returns nothing if this process has no work left: after --help, or on a spare rank.
std::optional<Arguments> launch(int argc, char* const* argv) {
  const Launch job = current_launch();
  const bool is_on_all = all_ranks_run(job, {argv, argv + argc});
  // A rank that repeats rank 0 stays silent: it would say the same, and by failing have mpirun end
  // rank 0 too soon.
  const bool is_silent = is_on_all && job.rank > 0;
  if (is_silent) std::cout.setstate(std::ios::failbit);
  std::optional<Arguments> arguments;
  try {
    arguments = parse_arguments(argc, argv);
    if (arguments && job.ranks > 0 && arguments->device == Device::cuda) {
      throw Error(fmt::format(
          "--device cuda uses one GPU from one process; run it without mpirun, or unset {}",
          job.ranks_variable));
    }
  } catch (const Error&) {
    if (is_silent) return std::nullopt;
    throw;
  }
  if (!arguments) return std::nullopt;

  if (arguments->device != linked_device()) {
    if (arguments->device == Device::cuda) exec_sibling("treadle-cuda", "nvcc", argv);
    throw Error("this program is only for --device cuda; run treadle");
  }
  const Command command = arguments->command;
  const bool uses_ranks =
      command == Command::multiply || command == Command::solve || command == Command::calibrate;
  if (job.ranks > 0 && uses_ranks) exec_sibling("treadle-mpi", "MPI", argv);
  if (job.ranks > 1) {
    if (is_silent) return std::nullopt;
    check_runs_alone(job, *arguments, is_on_all);
  }
  return arguments;
}

Status run_command(const Arguments& arguments, Summary& summary) try {
  if (arguments.command == Command::scan) return scan(arguments, summary);
  if (arguments.command == Command::convert) return convert(arguments, summary);
  if (arguments.matrix.empty()) return plan_by_formulas(arguments, summary);
  const Stopwatch reading;
  MatrixFile<double> matrix = matrix_operand(arguments);
  add_size(size_of(matrix), arguments, summary);
  summary.field("read_seconds", reading.seconds());

  if (arguments.command == Command::info) return info(std::move(matrix), arguments, summary);
  if (arguments.command == Command::plan) return plan(matrix, arguments, summary);
  if (arguments.command == Command::solve) return solve(std::move(matrix), arguments, summary);
  return multiply(std::move(matrix), arguments, summary);
} catch (const std::bad_alloc&) {
  throw Error(fmt::format("{}: out of memory", arguments.matrix + arguments.column));
}

Status run(Arguments arguments) {
  const std::optional<std::string> gpu = open_device();  // so that a fault shows before any reading
  if (arguments.layout != Layout::rows || arguments.exchange_given) {
    tell("warning: this run was not started by mpirun, so it has one rank, and no layout");
  }
  arguments.threads = reserve_threads({arguments.threads});
  check_outputs(arguments);
  if (arguments.command == Command::calibrate) {
    report_calibration(measure_machine({arguments.threads}), arguments);
    return Status::done;
  }
  Summary summary;
  const Status status = run_command(arguments, summary);
  if (gpu && !summary.text().empty()) {  // a scan that prints its totals says nothing else
    summary.line("device", *gpu);
    summary.field("device", *gpu);
  }
  print(summary, arguments);
  return status;
}

}  // namespace
}  // namespace treadle::cli

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails like any other
  const treadle::MessageNumbering as_in_files(1);
  try {
    const auto arguments = treadle::cli::launch(argc, argv);
    return arguments ? static_cast<int>(treadle::cli::run(*arguments)) : 0;
  } catch (const std::exception& error) {
    treadle::cli::tell(error.what());
    return static_cast<int>(treadle::cli::Status::bad_input);
  }
}
