#include <fmt/core.h>

#include "commands/commands.hpp"
#include "commands/interrupt.hpp"
#include "commands/solve_steps.hpp"
#include "device.hpp"
#include "output/files.hpp"

namespace treadle::cli {
namespace {

template <Scalar T>
WorstColumn set_up_and_solve(EitherCsr<double> matrix, SolveVectors given, Buffer<T>& x,
                             const Arguments& arguments, ProgressMonitor& monitor) {
  const int threads = arguments.threads;
  const std::int64_t columns = given.columns();
  Csr<T> a = to_csr<T>(std::move(matrix), threads);
  SolverOptions options = arguments.solver;
  options.expected_solves = columns;
  options.threads = threads;
  const SolveFunction<T> solver =
      prepare_solve<T>(a, options,
                       {.near_null = given.take_near_null<T>(),
                        .on_factoring = [&](double share) { monitor.show_factoring(share); },
                        .coordinates = {given.points, given.dimensions}});
  if (!given.b) given.b = {times_ones(a, threads)};
  const std::int64_t cols = a.cols();
  a = {};  // the solver has its own copy
  const Buffer<T> b = to_buffer<T>(std::move(given.b->values), threads);
  x = given.x0 ? to_buffer<T>(std::move(given.x0->values), threads) : Buffer<T>(cols * columns);
  monitor.end_set_up();
  return solve_columns<T>(solver, b, x, columns, arguments, &monitor);
}

/// For a set-up or factorisation that goes on after Ctrl-C.
void report_abandoned(ProgressMonitor& monitor, const Arguments& arguments, Summary& summary) {
  const Report report = monitor.report_so_far();
  add_report(report, monitor.finish(), summary);
  summary.line("x", "not written");
  tell(fmt::format("{}: {}; nothing was written", arguments.matrix, report.message));
  print(summary, arguments);
}

bool is_stream(const std::string& path) {
  return !path.empty() && check_writable(path).is_stream;
}

template <Scalar T>
Status solve_as(EitherCsr<double> a, SolveVectors given, const Arguments& arguments,
                Summary& summary) {
  std::optional<InterruptGuard> guard(std::in_place);
  ProgressMonitor monitor(arguments.solver, given.columns());
  Buffer<T> x;
  WorstColumn worst = with_name_in_errors(arguments.matrix, [&] {
    // It may end the process, so no output file is open while it lives.
    const Watchdog watchdog([&] { report_abandoned(monitor, arguments, summary); });
    return set_up_and_solve(std::move(a), std::move(given), x, arguments, monitor);
  });
  // Ctrl-C lets a file be finished, but a pipe could keep us waiting for ever.
  if (is_stream(arguments.output) || is_stream(arguments.plot)) guard.reset();
  return conclude<T>(std::move(worst), monitor.finish(), x, arguments, summary);
}

}  // namespace

Status solve(MatrixFile<double> matrix, const Arguments& arguments, Summary& summary) {
  SolveVectors given = read_solve_vectors(std::move(matrix.rhs), size_of(matrix), arguments);
  given.describe(summary);
  const auto run = is_complex(matrix) || given.has_complex() ? solve_as<Complex> : solve_as<double>;
  return run(std::move(matrix.csr), std::move(given), arguments, summary);
}

}  // namespace treadle::cli
