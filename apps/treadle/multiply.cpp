#include <vector>

#include "commands.hpp"
#include "console.hpp"
#include "device.hpp"
#include "files.hpp"
#include "product_summary.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::cli {
namespace {

using detail::Buffer;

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
void multiply_as(detail::AnyCsr csr, std::optional<detail::AnyVector> given_x,
                 const Arguments& arguments, Summary& summary) {
  const auto [rows, cols] =
      std::visit([](const auto& a) { return std::pair(a.rows(), a.cols()); }, csr);
  const Buffer<T> x = given_x ? promoted<T>(std::move(*given_x), arguments.threads)
                              : Buffer<T>(arguments.transpose ? rows : cols, T{1});
  Buffer<T> y(arguments.transpose ? cols : rows, T{});

  const Stopwatch setup;
  Csr<T> a = promoted<T>(std::move(csr), arguments.threads);
  // Only one of A and its transpose is needed, so only one is analysed and kept.
  if (arguments.transpose) a = transpose(detail::rows_of(a), detail::Team(arguments.threads));
  const PreparedProduct prepared = prepare_product<T>(std::move(a), x, y, arguments);
  const double setup_seconds = setup.seconds();

  std::vector<double> seconds = time_products(prepared, arguments.repeat);
  prepared.fetch();
  write_result<T>(y, 1, arguments);
  add_products({prepared.format, prepared.threads, setup_seconds, std::move(seconds)}, arguments,
               summary);
}

}  // namespace

Status multiply(detail::LoadedMatrix matrix, const Arguments& arguments, Summary& summary) {
  const std::int64_t length = std::visit(
      [&](const auto& a) { return arguments.transpose ? a.rows() : a.cols(); }, matrix.csr);
  auto x = vector_operand(arguments.x, length, arguments);
  const auto run =
      is_complex(matrix.csr) || is_complex(x) ? multiply_as<Complex> : multiply_as<double>;
  run(std::move(matrix.csr), std::move(x), arguments, summary);
  return Status::done;
}

}  // namespace treadle::cli
