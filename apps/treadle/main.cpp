#include <fmt/core.h>

#include <csignal>
#include <exception>
#include <new>

#include <treadle/core/error.hpp>
#include <treadle/core/threads.hpp>

#include "commands/commands.hpp"
#include "commands/operands.hpp"
#include "device.hpp"
#include "launch.hpp"
#include "output/files.hpp"
#include "output/results.hpp"

namespace treadle::cli {
namespace {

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
  try {
    const auto arguments = treadle::cli::launch(argc, argv);
    return arguments ? static_cast<int>(treadle::cli::run(*arguments)) : 0;
  } catch (const std::exception& error) {
    treadle::cli::tell(error.what());
    return static_cast<int>(treadle::cli::Status::bad_input);
  }
}
