#include <vector>

#include <treadle/sparse/operations.hpp>

#include "commands/commands.hpp"
#include "commands/operands.hpp"
#include "device.hpp"
#include "output/files.hpp"
#include "output/results.hpp"

namespace treadle::cli {
namespace {

std::vector<double> time_products(const PreparedProduct& prepared, std::int64_t repeat) {
  ProgressBar bar("Multiplying");
  std::vector<double> seconds;
  for (std::int64_t done = 1; done <= repeat; ++done) {
    const Stopwatch product;
    prepared.run();
    seconds.push_back(product.seconds());
    if (bar.is_due()) bar.draw(static_cast<double>(done) / static_cast<double>(repeat));
  }
  return seconds;
}

template <Scalar T>
void multiply_as(MatrixFile<double> matrix, Vectors given_x, const Arguments& arguments,
                 Summary& summary) {
  const MatrixSize size = size_of(matrix);
  const Buffer<T> x = given_x ? to_buffer<T>(std::move(given_x->values), arguments.threads)
                              : Buffer<T>(arguments.transpose ? size.rows : size.cols, T{1});
  Buffer<T> y(arguments.transpose ? size.cols : size.rows, T{});

  const Stopwatch setup;
  Csr<T> a = to_csr<T>(std::move(matrix.csr), arguments.threads);
  // Only one of A and its transpose is needed, so only one is analysed and kept.
  if (arguments.transpose) a = transpose(a, {arguments.threads});
  const PreparedProduct prepared = prepare_product<T>(std::move(a), x, y, arguments);
  const double setup_seconds = setup.seconds();

  std::vector<double> seconds = time_products(prepared, arguments.repeat);
  prepared.fetch();
  write_result<T>(y, 1, arguments);
  add_products({prepared.format, prepared.threads, setup_seconds, std::move(seconds)}, arguments,
               summary);
}

}  // namespace

Status multiply(MatrixFile<double> matrix, const Arguments& arguments, Summary& summary) {
  const MatrixSize size = size_of(matrix);
  Vectors x = vector_operand(arguments.x, {.length = arguments.transpose ? size.rows : size.cols},
                             arguments);
  const auto run = is_complex(matrix) || is_complex(x) ? multiply_as<Complex> : multiply_as<double>;
  run(std::move(matrix), std::move(x), arguments, summary);
  return Status::done;
}

}  // namespace treadle::cli
