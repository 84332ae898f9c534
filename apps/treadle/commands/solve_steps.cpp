#include "commands/solve_steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include <treadle/sparse/operations.hpp>

#include "commands/interrupt.hpp"
#include "output/files.hpp"
#include "output/plots.hpp"

namespace treadle::cli {
namespace {

/// Stopped is worse than failed, and that is worse than solved. Among equals the error decides, or
/// else the residual.
auto badness_of(const Report& report) {
  const double residual = report.normal_residual.value_or(report.residual);
  return std::tuple(report.reason == Reason::stopped, !report.converged, std::isnan(residual),
                    report.error_estimate.value_or(0), residual);
}

/// For a column that Ctrl-C leaves unstarted.
Report not_begun(const Report& other) {
  return {.reason = Reason::stopped,
          .residual = std::numeric_limits<double>::quiet_NaN(),
          .method = other.method,
          .preconditioner = other.preconditioner};
}

/// In place of the library's words, which are about a callback.
std::string interrupted_message(const Report& report) {
  if (std::isnan(report.residual)) return "interrupted before its solve began";
  return fmt::format("interrupted after {}, at a residual of {:.2g}",
                     count_text(report.iterations, "iteration"), report.residual);
}

/// Says which of several columns the report is about.
void add_worst_column(WorstColumn& worst, Summary& summary) {
  summary.line("columns", fmt::format("{} of {} solved; the worst, shown below, is column {}",
                                      count_text(worst.solved), count_text(worst.columns),
                                      count_text(worst.column + 1)));
  summary.field("solved_columns", worst.solved);
  summary.field("worst_column", worst.column + 1);
  worst.report.message =
      fmt::format("column {} of {}: {}", worst.column + 1, worst.columns, worst.report.message);
}

void read_points(const Arguments& arguments, SolveVectors& given) {
  const Vectors table = vector_operand(arguments.coordinates, {.several_columns = true}, arguments);
  if (!table || is_complex(table) || table->count > 3 || table->length() == 0) {
    throw Error(arguments.coordinates +
                ": each row must be a point, with up to 3 real coordinates");
  }
  const auto& by_axis = std::get<std::vector<double>>(table->values);
  given.dimensions = static_cast<int>(table->count);
  for (std::int64_t point = 0; point < table->length(); ++point) {
    for (int axis = 0; axis < given.dimensions; ++axis)
      given.points.push_back(by_axis[axis * table->length() + point]);
  }
}

std::string x_text(bool converged, const Arguments& arguments) {
  if (arguments.output.empty()) return converged ? "not written; -o FILE writes it" : "not written";
  if (converged) return "written to " + arguments.output;
  return arguments.keep_unsolved ? "the best that was found, written to " + arguments.output
                                 : "not written; --keep-unsolved writes the best that was found";
}

}  // namespace

bool SolveVectors::has_complex() const {
  return is_complex(b) || is_complex(x0) ||
         std::ranges::any_of(near_null, [](const Vectors& vector) { return is_complex(vector); });
}

void SolveVectors::describe(Summary& summary) const {
  summary.line("b", b_source);
  summary.field("b", b_source);
  summary.field("columns", columns());
}

template <Scalar T>
std::vector<T> SolveVectors::take_near_null() {
  std::vector<T> all;
  for (Vectors& vector : near_null) {
    if (!vector) continue;
    const Buffer<T> values = to_buffer<T>(std::move(vector->values), 1);
    all.insert(all.end(), values.begin(), values.end());
  }
  return all;
}

SolveVectors read_solve_vectors(Vectors own_b, const MatrixSize& a, const Arguments& arguments) {
  const auto read_columns = [&](const std::string& path, std::int64_t length) {
    return vector_operand(path, {.length = length, .several_columns = true}, arguments);
  };
  const char* const otherwise = own_b ? "the file's own" : "A times ones";
  SolveVectors given{.b = own_b ? std::move(own_b) : read_columns(arguments.b, a.rows),
                     .x0 = read_columns(arguments.x0, a.cols),
                     .b_source = arguments.b.empty() ? otherwise : arguments.b};
  if (given.x0 && given.x0->count != given.columns()) {
    throw Error(fmt::format("{}: the starting guess has {}, but b has {}", arguments.x0,
                            count_text(given.x0->count, "column"), count_text(given.columns())));
  }
  for (const std::string& path : arguments.near_null) {
    given.near_null.push_back(vector_operand(path, {.length = a.cols}, arguments));
  }
  if (!arguments.coordinates.empty()) read_points(arguments, given);
  return given;
}

void warn_of_zero_b() {
  tell("warning: every row sums to zero, so the default b is zero, and so is x; give one with -b");
}

template <Scalar T>
std::vector<T> times_ones(const Csr<T>& a, int threads) {
  const bool is_square = a.rows() > 0 && a.rows() == a.cols();
  if (!is_square || !rows_sum_to_zero(a, {threads})) return row_sums(a, {threads});
  warn_of_zero_b();
  return std::vector<T>(a.rows());
}

template <Scalar T>
WorstColumn solve_columns(const SolveFunction<T>& solve, std::span<const T> b, std::span<T> x,
                          std::int64_t columns, const Arguments& arguments,
                          ProgressMonitor* monitor) {
  SolveOptions options{.x_is_guess = !arguments.x0.empty()};
  if (monitor) {
    options.progress = [monitor](const SolveProgress& now) {
      monitor->update(now);
      return !InterruptGuard::interrupted();
    };
  }
  const std::int64_t rows = std::ssize(b) / columns;
  const std::int64_t cols = std::ssize(x) / columns;
  WorstColumn worst{.columns = columns};
  const auto include = [&](std::int64_t j, Report report) {
    if (report.converged) ++worst.solved;
    if (j > 0 && !(badness_of(report) > badness_of(worst.report))) return;
    worst.report = std::move(report);
    worst.column = j;
  };
  for (std::int64_t j = 0; j < columns; ++j) {
    if (j > 0 && InterruptGuard::interrupted()) {
      if (worst.report.reason != Reason::stopped) include(j, not_begun(worst.report));
      if (!options.x_is_guess) std::ranges::fill(x.subspan(j * cols), T{});
      break;
    }
    if (monitor) monitor->begin_column(j);
    include(j, solve(b.subspan(j * rows, rows), x.subspan(j * cols, cols), options));
  }
  if (worst.report.reason == Reason::stopped)
    worst.report.message = interrupted_message(worst.report);
  return worst;
}

template <Scalar T>
Status conclude(WorstColumn worst, const SolveTimes& times, std::span<const T> x,
                const Arguments& arguments, Summary& summary) {
  if (worst.columns > 1) add_worst_column(worst, summary);
  const Report& report = worst.report;
  add_report(report, times, summary);
  if (!report.converged) tell(fmt::format("{}: {}", arguments.matrix, report.message));

  if (report.converged || arguments.keep_unsolved) write_result<T>(x, worst.columns, arguments);
  summary.line("x", x_text(report.converged, arguments));
  if (!arguments.plot.empty()) {
    write_plot(history_plot(report, arguments.solver.rtol.value_or(0), arguments.matrix), arguments,
               summary);
  }
  return report.converged ? Status::done : Status::not_solved;
}

#define TREADLE_INSTANTIATE(T)                                                                   \
  template std::vector<T> SolveVectors::take_near_null();                                        \
  template std::vector<T> times_ones(const Csr<T>&, int);                                        \
  template WorstColumn solve_columns(const SolveFunction<T>&, std::span<const T>, std::span<T>,  \
                                     std::int64_t, const Arguments&, ProgressMonitor*);          \
  template Status conclude(WorstColumn, const SolveTimes&, std::span<const T>, const Arguments&, \
                           Summary&);
TREADLE_INSTANTIATE(double)
TREADLE_INSTANTIATE(Complex)

}  // namespace treadle::cli
