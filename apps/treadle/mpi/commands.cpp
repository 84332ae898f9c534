// The first rank reads and writes the vectors, and speaks.
#include "mpi/commands.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include <treadle/io/machine_file.hpp>

#include "commands/solve_steps.hpp"
#include "mpi/world.hpp"
#include "operand_name.hpp"
#include "output/files.hpp"

namespace treadle::cli {
namespace {

mpi::MatrixShare shared_operand(const Arguments& arguments) {
  std::optional<MatrixFile<double>> model;
  on_first_rank([&] { model = model_operand(arguments); });
  if (on_any_rank(model.has_value()))
    return mpi::from_first_rank(MPI_COMM_WORLD, std::move(model).value_or(MatrixFile<double>()));
  ProgressBar bar("Reading");
  return mpi::load_matrix(MPI_COMM_WORLD, OperandName(arguments.matrix).file,
                          matrix_options(arguments, bar));
}

MatrixSize size_of(const mpi::MatrixShare& matrix) {
  return std::visit([](const auto& a) { return MatrixSize{a.rows, a.cols}; }, matrix.entries);
}

bool is_complex(const mpi::MatrixShare& matrix) {
  return std::holds_alternative<Triplets<Complex>>(matrix.entries);
}

/// T must be complex if the matrix is.
template <Scalar T>
Triplets<T> to_triplets(mpi::MatrixShare matrix) {
  if (auto* const same = std::get_if<Triplets<T>>(&matrix.entries)) return std::move(*same);
  auto& [rows, cols, is, js, values] = std::get<Triplets<double>>(matrix.entries);
  return {rows, cols, std::move(is), std::move(js), Buffer<T>(std::span(values))};
}

/// Puts the matrix, or its transpose, in the layout that the arguments ask for, and says which that
/// is.
template <Scalar T>
mpi::Csr<T> lay_out(mpi::MatrixShare matrix, const Arguments& arguments, Summary& summary) {
  MatrixSize size = size_of(matrix);
  Triplets<T> entries = to_triplets<T>(std::move(matrix));
  if (arguments.transpose) {
    std::swap(entries.rows, entries.cols);
    std::swap(entries.row_indices, entries.column_indices);
  }
  mpi::LayoutOptions options{.layout = arguments.layout, .threads = arguments.threads};
  if (arguments.exchange_given) options.exchange = arguments.exchange;
  on_first_rank([&] {
    if (!arguments.layout && !arguments.machine.empty())
      options.machine = read_machine(arguments.machine);
  });
  mpi::Csr<T> a(MPI_COMM_WORLD, std::move(entries), options);

  const std::vector<std::int64_t> each = a.nonzeros_by_rank();
  const std::int64_t ranks = std::ssize(each);
  size.nonzeros = std::reduce(each.begin(), each.end());
  const double imbalance =
      size.nonzeros == 0 ? 1 : static_cast<double>(std::ranges::max(each) * ranks) / size.nonzeros;
  const std::string layout(treadle::name(a.layout()));
  const std::string exchange(treadle::name(a.exchange()));
  add_size(size, arguments, summary);
  summary.line("layout", fmt::format("{} on {}, the fullest with {:.2f} times its share", layout,
                                     count_text(ranks, "rank"), imbalance));
  summary.line("exchange", exchange);
  summary.field("ranks", ranks);
  summary.field("layout", layout);
  summary.field("exchange", exchange);
  summary.field("imbalance", imbalance);
  return a;
}

/// This rank's segments of the first rank's vectors, or else `otherwise` throughout.
template <Scalar T>
Buffer<T> scattered(Vectors given, const mpi::Distribution& to, std::int64_t columns, T otherwise) {
  if (!on_any_rank(given.has_value())) return Buffer<T>(columns * to.size(), otherwise);
  return to.scatter<T>(given ? to_buffer<T>(std::move(given->values), 1) : Buffer<T>(), columns);
}

template <Scalar T>
void multiply_as(mpi::MatrixShare matrix, Vectors given_x, const Arguments& arguments,
                 Summary& summary) {
  const Stopwatch setup;
  mpi::Csr<T> csr = lay_out<T>(std::move(matrix), arguments, summary);
  const mpi::Distribution of_x = csr.x();
  const mpi::Distribution of_y = csr.y();
  mpi::Matrix<T> a(std::move(csr));
  TimedProducts timed{a.format(), a.threads(), setup.seconds()};
  const Buffer<T> x = scattered<T>(std::move(given_x), of_x, 1, 1);
  Buffer<T> y(of_y.size(), T{});
  // A product ends with a global sum, so each rank's time is the slowest one's.
  mpi::together(MPI_COMM_WORLD, [&] { timed.seconds.resize(arguments.repeat); });
  for (double& taken : timed.seconds) {
    const Stopwatch product;
    a.multiply(x, y);
    taken = product.seconds();
  }
  if (!arguments.output.empty()) y = of_y.gather<T>(y);
  on_first_rank([&] { write_result<T>(y, 1, arguments); });
  add_products(std::move(timed), arguments, summary);
}

template <Scalar T>
Status solve_as(mpi::MatrixShare matrix, SolveVectors given, const Arguments& arguments,
                Summary& summary) {
  const Stopwatch clock;
  const std::int64_t columns = of_first_rank(given.columns());
  const MatrixSize size = size_of(matrix);
  mpi::Csr<T> a = lay_out<T>(std::move(matrix), arguments, summary);
  given.describe(summary);
  const mpi::Distribution of_x = a.x();
  const bool has_b = on_any_rank(given.b.has_value());
  Buffer<T> b = scattered<T>(std::move(given.b), a.y(), columns, 0);
  if (!has_b && size.rows > 0 && size.rows == size.cols && a.rows_sum_to_zero()) {
    if (is_first_rank()) warn_of_zero_b();
  } else if (!has_b) {
    std::ranges::copy(a.row_sums(), b.begin());
  }
  Buffer<T> x = scattered<T>(std::move(given.x0), of_x, columns, 0);
  const Buffer<T> near_null =
      of_x.scatter<T>(given.take_near_null<T>(), std::ssize(arguments.near_null));
  SolverOptions options = arguments.solver;
  options.expected_solves = columns;
  options.threads = arguments.threads;
  summary.field("layout_seconds", clock.seconds());

  SolveTimes times;
  WorstColumn worst = with_name_in_errors(arguments.matrix, [&] {
    const std::vector<double> points = a.scatter_points({given.points, given.dimensions});
    const Coordinates coordinates{points,
                                  static_cast<int>(of_first_rank(std::int64_t{given.dimensions}))};
    mpi::Solver<T> solver(std::move(a), options,
                          {.near_null = near_null, .coordinates = coordinates});
    times.setup = clock.seconds();
    return solve_columns<T>(std::bind_front(&mpi::Solver<T>::solve, &solver), b, x, columns,
                            arguments, nullptr);
  });
  times.solve = clock.seconds() - times.setup;
  if (!arguments.output.empty()) x = of_x.gather<T>(x, columns);
  Status status = Status::done;
  on_first_rank([&] { status = conclude<T>(std::move(worst), times, x, arguments, summary); });
  return status;
}

Status multiply(mpi::MatrixShare matrix, const Arguments& arguments, Summary& summary) {
  const MatrixSize size = size_of(matrix);
  Vectors x;
  on_first_rank([&] {
    x = vector_operand(arguments.x, {.length = arguments.transpose ? size.rows : size.cols},
                       arguments);
  });
  const auto run = on_any_rank(is_complex(matrix) || cli::is_complex(x)) ? multiply_as<Complex>
                                                                         : multiply_as<double>;
  run(std::move(matrix), std::move(x), arguments, summary);
  return Status::done;
}

Status solve(mpi::MatrixShare matrix, const Arguments& arguments, Summary& summary) {
  SolveVectors given;
  on_first_rank(
      [&] { given = read_solve_vectors(std::move(matrix.rhs), size_of(matrix), arguments); });
  const auto run =
      on_any_rank(is_complex(matrix) || given.has_complex()) ? solve_as<Complex> : solve_as<double>;
  return run(std::move(matrix), std::move(given), arguments, summary);
}

}  // namespace

Status run_on_ranks(const Arguments& arguments) {
  const Command command = arguments.command;
  if (command != Command::solve && command != Command::multiply && command != Command::calibrate) {
    throw Error("this command uses one rank; run it with treadle");
  }
  on_first_rank([&] { check_outputs(arguments); });
  if (command == Command::calibrate) {
    const Machine measured = mpi::measure_machine(MPI_COMM_WORLD, {arguments.threads});
    on_first_rank([&] { report_calibration(measured, arguments); });
    return Status::done;
  }
  const Stopwatch reading;
  mpi::MatrixShare matrix = shared_operand(arguments);
  Summary summary;
  summary.field("read_seconds", reading.seconds());
  const Status status = command == Command::solve ? solve(std::move(matrix), arguments, summary)
                                                  : multiply(std::move(matrix), arguments, summary);
  on_first_rank([&] { print(summary, arguments); });
  return status;
}

}  // namespace treadle::cli
