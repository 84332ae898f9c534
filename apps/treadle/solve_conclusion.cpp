#include "solve_conclusion.hpp"

#include <fmt/core.h>

#include "files.hpp"
#include "plots.hpp"
#include "solve_progress.hpp"

namespace treadle::cli {
namespace {

/// Says which of several columns the report is about.
void add_worst_column(WorstColumn& worst, std::int64_t columns, Summary& summary) {
  summary.line("columns", fmt::format("{} of {} solved; the worst, shown below, is column {}",
                                      count_text(worst.solved), count_text(columns),
                                      count_text(worst.column + 1)));
  summary.field("solved_columns", worst.solved);
  summary.field("worst_column", worst.column + 1);
  worst.report.message =
      fmt::format("column {} of {}: {}", worst.column + 1, columns, worst.report.message);
}

std::string fate_of_x(bool converged, const Arguments& arguments) {
  if (arguments.output.empty()) return converged ? "not written; -o FILE writes it" : "not written";
  if (converged) return "written to " + arguments.output;
  return arguments.keep_unsolved ? "the best that was found, written to " + arguments.output
                                 : "not written; --keep-unsolved writes the best that was found";
}

}  // namespace

template <Scalar T>
Status conclude(Solution<T> solution, const Arguments& arguments, Summary& summary) {
  auto& [worst, times, x, columns] = solution;
  if (columns > 1) add_worst_column(worst, columns, summary);
  const Report& report = worst.report;
  add_report(report, times, summary);
  if (!report.converged) tell(fmt::format("{}: {}", arguments.matrix, report.message));

  if (report.converged || arguments.keep_unsolved) write_result<T>(x, columns, arguments);
  summary.line("x", fate_of_x(report.converged, arguments));
  if (!arguments.plot.empty()) {
    write_plot(history_plot(report, arguments.solver.rtol.value_or(0), arguments.matrix), arguments,
               summary);
  }
  return report.converged ? Status::done : Status::not_solved;
}

template Status conclude(Solution<double>, const Arguments&, Summary&);
template Status conclude(Solution<Complex>, const Arguments&, Summary&);

}  // namespace treadle::cli
