// `treadle multiply` on the ranks of mpirun. Rank 0 reads and writes the vectors, and speaks.
#include <numeric>

#include "comm/gather.hpp"
#include "mpi/placed_matrix.hpp"
#include "mpi_commands.hpp"
#include "mpi_layout.hpp"
#include "mpi_operands.hpp"
#include "product_summary.hpp"

namespace treadle::cli {
namespace {

using detail::Buffer;
using detail::Communicator;

/// Each is the slowest rank's.
template <Scalar T>
std::vector<double> time_products(detail::PlacedMatrix<T>& a, const Buffer<T>& x, Buffer<T>& y,
                                  std::int64_t repeat) {
  const Communicator& ranks = a.spread().ranks;
  std::vector<double> seconds;
  ranks.together([&] { seconds.resize(repeat); });
  for (double& taken : seconds) {
    ranks.check();  // or ranks fall out of step, and each wait is counted on both
    const Stopwatch product;
    a.multiply(x.data(), y.data());
    taken = product.seconds();
  }
  ranks.check();
  ranks.keep_largest(seconds);
  return seconds;
}

template <Scalar T>
void multiply_on(const Communicator& ranks, SpreadReader& matrix,
                 std::optional<detail::AnyVector> given_x, double read_seconds,
                 Arguments& arguments) {
  MatrixSize size{matrix.rows(), matrix.cols()};
  const Stopwatch setup;
  detail::Triplets<T> entries;
  ranks.together([&] { entries = matrix.take<T>(); });
  if (arguments.transpose) {
    std::swap(entries.rows, entries.cols);
    std::swap(entries.row_indices, entries.column_indices);
  }
  const Layout layout = settle_layout(ranks, entries, arguments);
  detail::PlacedMatrix<T> a(ranks, std::move(entries), layout, arguments.exchange,
                            detail::Team(arguments.threads));
  const double setup_seconds = setup.seconds();

  Buffer<T> x;
  Buffer<T> y;
  ranks.together([&] {
    x = given_x ? promoted<T>(std::move(*given_x), arguments.threads)
                : Buffer<T>(a.spread().x.size(ranks.rank()), T{1});
    y = Buffer<T>(a.spread().y.size(ranks.rank()), T{});
  });
  if (!arguments.x.empty()) x = scattered(ranks, a.placement().x, x.data());
  std::vector<double> seconds = time_products(a, x, y, arguments.repeat);
  if (!arguments.output.empty()) y = gathered(ranks, a.placement().y, y.data());

  ranks.together([&] {
    if (ranks.rank() > 0) return;
    write_result<T>(y, 1, arguments);
    Summary summary;
    size.nonzeros = std::reduce(a.entries().begin(), a.entries().end());
    add_size(size, arguments, summary);
    summary.field("read_seconds", read_seconds);
    add_layout(a.entries(), arguments, summary);
    add_products(
        {a.main_block().format(), a.main_block().threads(), setup_seconds, std::move(seconds)},
        arguments, summary);
    print(summary, arguments);
  });
}

}  // namespace

void multiply_on_ranks(const Communicator& ranks, Arguments arguments) {
  const bool is_first = ranks.rank() == 0;
  ranks.together([&] {
    if (is_first) check_outputs(arguments);
  });
  const Stopwatch reading;
  SpreadReader matrix(ranks, arguments);
  const double read_seconds = reading.seconds();
  std::optional<detail::AnyVector> x;
  ranks.together([&] {
    if (is_first)
      x = vector_operand(arguments.x, arguments.transpose ? matrix.rows() : matrix.cols(),
                         arguments);
  });
  if (ranks.any(matrix.is_complex() || is_complex(x))) {
    multiply_on<Complex>(ranks, matrix, std::move(x), read_seconds, arguments);
  } else {
    multiply_on<double>(ranks, matrix, std::move(x), read_seconds, arguments);
  }
}

}  // namespace treadle::cli
