#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <treadle/core/error.hpp>
#include <treadle/solve/solver.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "files.hpp"
#include "solve/setup.hpp"
#include "sparse/model_problems.hpp"

namespace treadle::cli {
namespace {

using detail::AnyVector;
using detail::Buffer;

struct Operands {
  detail::AnyCsr a;
  std::optional<AnyVector> b;
  std::optional<AnyVector> x0;
};

/// Errors of the library cannot name the file that the matrix came from.
template <class Work>
auto naming_the_matrix(const Arguments& arguments, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", arguments.matrix, error.what()));
  }
}

/// The bar shows the share of the needed digits that are won, or of the allowed iterations that are
/// spent if that is more.
template <Scalar T>
Report iterate(const Solver<T>& solver, const Buffer<T>& b, Buffer<T>& x,
               const Arguments& arguments) {
  const double rtol = arguments.solver.rtol.value_or(detail::kDefaultRtol<T>);
  const auto limit = arguments.solver.max_iterations;
  ProgressBar bar("Solving");
  double least = 1;
  const auto show = [&](const SolveProgress& now) {
    least = std::min(least, now.residual);
    if (bar.is_due()) {
      const double spent = limit ? static_cast<double>(now.iterations) / *limit : 0;
      bar.draw(std::fmax(std::log(least) / std::log(rtol), spent),
               fmt::format("iteration {}, residual {:.1e}", now.iterations, now.residual));
    }
    return true;
  };
  return solver.solve(b, x, {.x_is_guess = !arguments.x0.empty(), .progress = show});
}

void add_report(const Report& report, Summary& summary) {
  summary.line("method", fmt::format("{}, preconditioner {}", name(report.method),
                                     name(report.preconditioner)));
  for (const std::string& choice : report.choices) summary.line("", choice);
  summary.line("result", fmt::format("{}{} after {}",
                                     report.converged ? "" : "not solved: ", name(report.reason),
                                     count_text(report.iterations, "iteration")));
  summary.line("residual", fmt::format("|b - A x| / |b| = {:.2g}", report.residual));
  summary.field("converged", report.converged);
  summary.field("reason", std::string(name(report.reason)));
  summary.field("message", report.message);
  summary.field("method", std::string(name(report.method)));
  summary.field("preconditioner", std::string(name(report.preconditioner)));
  summary.field("iterations", report.iterations);
  summary.field("residual", report.residual);
}

template <Scalar T>
std::vector<T> times_ones(const Csr<T>& a, const Arguments& arguments) {
  std::vector<T> b = row_sums(detail::rows_of(a), detail::Team(arguments.threads));
  if (a.rows() > 0 && detail::rows_cancel<T>(detail::rows_of(a), b)) {
    std::ranges::fill(b, T{});
    tell(
        "warning: every row sums to zero, so the default b is zero, and so is x; give one with -b");
  }
  return b;
}

template <Scalar T>
Status solve_as(Operands operands, const Arguments& arguments, Summary& summary) {
  const Stopwatch setup;
  Csr<T> a = promoted<T>(std::move(operands.a), arguments.threads);
  const Solver<T> solver =
      naming_the_matrix(arguments, [&] { return Solver<T>(a, arguments.solver); });
  if (!operands.b) operands.b = times_ones(a, arguments);
  a = {};
  const Buffer<T> b = promoted<T>(std::move(*operands.b), arguments.threads);
  Buffer<T> x =
      operands.x0 ? promoted<T>(std::move(*operands.x0), arguments.threads) : Buffer<T>(b.size());
  const double setup_seconds = setup.seconds();

  const Stopwatch solving;
  const Report report =
      naming_the_matrix(arguments, [&] { return iterate(solver, b, x, arguments); });
  const double solve_seconds = solving.seconds();

  add_report(report, summary);
  summary.line("time", fmt::format("{} to set up, {} to solve", seconds_text(setup_seconds),
                                   seconds_text(solve_seconds)));
  summary.field("setup_seconds", setup_seconds);
  summary.field("solve_seconds", solve_seconds);
  if (!report.converged) {
    summary.line("x", "not written");
    tell(fmt::format("{}: {}", arguments.matrix, report.message));
    return Status::not_solved;
  }
  write_result<T>(x, arguments);
  summary.line("x", arguments.output.empty() ? "not written; -o FILE writes it"
                                             : "written to " + arguments.output);
  return Status::done;
}

}  // namespace

Status solve(detail::LoadedMatrix matrix, const Arguments& arguments, Summary& summary) {
  std::string b_source = arguments.b;
  if (b_source.empty()) b_source = matrix.rhs ? "the file's own" : "A times ones";
  summary.line("b", b_source);
  summary.field("b", b_source);

  const auto [rows, cols] =
      std::visit([](const auto& a) { return std::pair(a.rows(), a.cols()); }, matrix.csr);
  Operands operands{
      .a = std::move(matrix.csr),
      .b = matrix.rhs ? std::move(matrix.rhs) : vector_operand(arguments.b, rows, arguments),
      .x0 = vector_operand(arguments.x0, cols, arguments)};
  const bool complex = is_complex(operands.a) || is_complex(operands.b) || is_complex(operands.x0);
  return (complex ? solve_as<Complex> : solve_as<double>)(std::move(operands), arguments, summary);
}

}  // namespace treadle::cli
