#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include <treadle/sparse/matrix.hpp>

#include "commands.hpp"
#include "core/scalar.hpp"
#include "files.hpp"
#include "plots.hpp"
#include "sparse/csr/symmetry.hpp"

namespace treadle::cli {
namespace {

using detail::Mirror;
using detail::Team;

struct Structure {
  std::int64_t shortest_row = std::numeric_limits<std::int64_t>::max();
  std::int64_t longest_row = 0;
  std::int64_t empty_rows = 0;
  std::int64_t lower_bandwidth = 0;
  std::int64_t upper_bandwidth = 0;
};

void add_structure(const detail::Pattern& a, Summary& summary) {
  Structure found;
  for (std::int64_t i = 0; i < a.rows; ++i) {
    found.shortest_row = std::min(found.shortest_row, a.length(i));
    found.longest_row = std::max(found.longest_row, a.length(i));
    if (a.length(i) == 0) {
      ++found.empty_rows;
    } else {
      found.lower_bandwidth = std::max(found.lower_bandwidth, i - a.columns_of(i).front());
      found.upper_bandwidth = std::max(found.upper_bandwidth, a.columns_of(i).back() - i);
    }
  }
  if (a.rows == 0) found.shortest_row = 0;
  const double mean = static_cast<double>(a.nonzeros()) / std::max<std::int64_t>(a.rows, 1);

  summary.line(
      "row length",
      fmt::format("{} to {}, mean {:.1f}; {}", count_text(found.shortest_row),
                  count_text(found.longest_row), mean, count_text(found.empty_rows, "empty row")));
  summary.line("bandwidth",
               fmt::format("{} below the diagonal, {} above", count_text(found.lower_bandwidth),
                           count_text(found.upper_bandwidth)));
  summary.field("min_row_length", found.shortest_row);
  summary.field("mean_row_length", mean);
  summary.field("max_row_length", found.longest_row);
  summary.field("empty_rows", found.empty_rows);
  summary.field("lower_bandwidth", found.lower_bandwidth);
  summary.field("upper_bandwidth", found.upper_bandwidth);
}

/// From the values, whatever the file declares.
template <Scalar T>
void add_symmetry(const detail::Rows<T>& a, const Team& team, Summary& summary) {
  constexpr bool kComplex = detail::kIsComplex<T>;
  const auto holds = [&](Mirror mirror) {
    return a.rows == a.cols && !find_asymmetry(a, mirror, team);
  };
  const bool symmetric = holds(Mirror::equal);
  const bool hermitian = kComplex ? holds(Mirror::conjugate) : symmetric;
  const auto in_words = [&]() -> std::string {
    if (symmetric) return hermitian ? "symmetric" : "symmetric, but not Hermitian";
    if (hermitian) return "Hermitian";
    if (holds(Mirror::conjugate_to_rounding)) {
      return kComplex ? "Hermitian up to rounding" : "symmetric up to rounding";
    }
    return a.rows == a.cols ? "not symmetric" : "not square";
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

Status info(detail::LoadedMatrix matrix, const Arguments& arguments, Summary& summary) {
  summary.line("field", matrix.field);
  summary.field("field", std::string(matrix.field));
  const auto add_rest = [&](auto& a) {
    const Team team(arguments.threads);
    const std::string plot =
        arguments.plot.empty() ? "" : pattern_plot(detail::rows_of(a), team, arguments.matrix);
    add_symmetry(detail::rows_of(a), team, summary);
    add_structure(detail::rows_of(a), summary);
    add_format(std::move(a), arguments.threads, summary);
    if (!plot.empty()) write_plot(plot, arguments, summary);
  };
  std::visit(add_rest, matrix.csr);
  return Status::done;
}

}  // namespace treadle::cli
