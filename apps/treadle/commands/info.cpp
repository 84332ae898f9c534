#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include <treadle/sparse/matrix.hpp>
#include <treadle/sparse/operations.hpp>

#include "commands/commands.hpp"
#include "output/files.hpp"
#include "output/plots.hpp"

namespace treadle::cli {
namespace {

void add_structure(const SparsityPattern& a, Summary& summary) {
  std::int64_t shortest_row = a.rows == 0 ? 0 : std::numeric_limits<std::int64_t>::max();
  std::int64_t longest_row = 0;
  std::int64_t empty_rows = 0;
  std::int64_t lower_bandwidth = 0;
  std::int64_t upper_bandwidth = 0;
  for (std::int64_t i = 0; i < a.rows; ++i) {
    const std::int64_t length = a.offsets[i + 1] - a.offsets[i];
    shortest_row = std::min(shortest_row, length);
    longest_row = std::max(longest_row, length);
    if (length == 0) {
      ++empty_rows;
    } else {
      lower_bandwidth = std::max(lower_bandwidth, i - a.columns[a.offsets[i]]);
      upper_bandwidth = std::max(upper_bandwidth, a.columns[a.offsets[i + 1] - 1] - i);
    }
  }
  const double mean = static_cast<double>(a.columns.size()) / std::max<std::int64_t>(a.rows, 1);

  summary.line("row length",
               fmt::format("{} to {}, mean {:.1f}; {}", count_text(shortest_row),
                           count_text(longest_row), mean, count_text(empty_rows, "empty row")));
  summary.line("bandwidth", fmt::format("{} below the diagonal, {} above",
                                        count_text(lower_bandwidth), count_text(upper_bandwidth)));
  summary.field("min_row_length", shortest_row);
  summary.field("mean_row_length", mean);
  summary.field("max_row_length", longest_row);
  summary.field("empty_rows", empty_rows);
  summary.field("lower_bandwidth", lower_bandwidth);
  summary.field("upper_bandwidth", upper_bandwidth);
}

/// From the values, whatever the file declares.
template <Scalar T>
void add_symmetry(const Csr<T>& a, int threads, Summary& summary) {
  constexpr bool kComplex = !std::floating_point<T>;
  const bool symmetric = has_symmetry(a, SymmetryTest::symmetric, {threads});
  const bool hermitian = kComplex ? has_symmetry(a, SymmetryTest::hermitian, {threads}) : symmetric;
  const auto in_words = [&]() -> std::string {
    if (symmetric) return hermitian ? "symmetric" : "symmetric, but not Hermitian";
    if (hermitian) return "Hermitian";
    if (has_symmetry(a, SymmetryTest::hermitian_to_rounding, {threads})) {
      return kComplex ? "Hermitian up to rounding" : "symmetric up to rounding";
    }
    return a.rows() == a.cols() ? "not symmetric" : "not square";
  };
  summary.line("symmetry", in_words());
  summary.field("symmetric", symmetric);
  summary.field("hermitian", hermitian);
}

template <Scalar T>
void add_format(Csr<T> a, int threads, Summary& summary) {
  const std::int64_t csr_bytes = a.nonzeros() * (4 + sizeof(T)) + 4 * (a.rows() + 1);
  const Matrix<T> matrix(std::move(a), {.threads = threads});
  summary.line("format", fmt::format("{}, {} ({} as 32-bit CSR)", matrix.format(),
                                     bytes_text(matrix.bytes()), bytes_text(csr_bytes)));
  summary.line("why", matrix.explain());
  summary.field("format", matrix.format());
  summary.field("explanation", matrix.explain());
  summary.field("bytes", matrix.bytes());
  summary.field("csr_bytes", csr_bytes);
}

}  // namespace

Status info(MatrixFile<double> matrix, const Arguments& arguments, Summary& summary) {
  summary.line("field", matrix.field);
  summary.field("field", std::string(matrix.field));
  const auto add_rest = [&](auto& a) {
    const SparsityPattern pattern{a.rows(), a.cols(), a.offsets(), a.columns()};
    const std::string plot = arguments.plot.empty() ? "" : pattern_plot(pattern, arguments.matrix);
    add_symmetry(a, arguments.threads, summary);
    add_structure(pattern, summary);
    add_format(std::move(a), arguments.threads, summary);
    if (!plot.empty()) write_plot(plot, arguments, summary);
  };
  std::visit(add_rest, matrix.csr);
  return Status::done;
}

}  // namespace treadle::cli
