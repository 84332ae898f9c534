#include "direct/methods/normal_equations.hpp"

#include <algorithm>

#include "core/os/memory.hpp"
#include "core/supervision.hpp"
#include "direct/symbolic/analysis.hpp"
#include "sparse/csr/build_rows.hpp"
#include "sparse/csr/row_sum.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::detail {
namespace {

/// None if they are so many that they would fill as much as their product does.
std::vector<int> find_dense_rows(const Pattern& b) {
  const double dense = std::min(dense_length(static_cast<double>(b.cols)), tuning::kMostProductRow);
  std::vector<int> rows;
  std::int64_t longest = 0;
  for (int i = 0; i < b.rows; ++i) {
    if (static_cast<double>(b.length(i)) > dense) rows.push_back(i);
    longest = std::max(longest, b.length(i));
  }
  if (2 * std::ssize(rows) > longest) rows.clear();
  return rows;
}

/// Throws Declined as soon as the product, and its copy in the analysis, cannot fit.
template <Scalar W>
void check_product_fits(const Rows<W>& b, const Pattern& columns, const Buffer<int>& places,
                        double terms, const Limits& limits) {
  constexpr double kEntryBytes = 2 * (sizeof(W) + sizeof(int));
  const double room = room_for(terms * kEntryBytes, limits.max_memory);
  if (terms * kEntryBytes <= room) return;
  Buffer<int> marks(b.cols, -1);
  double entries = 0;
  for (int j = 0; j < b.cols && entries * kEntryBytes <= room; ++j) {
    Supervision::checkpoint();
    for (const int i : columns.columns_of(j)) {
      if (places[i] >= 0) continue;
      for (const int k : b.columns_of(i)) entries += std::exchange(marks[k], j) == j ? 0 : 1;
    }
  }
  check_affordable({entries / 2, 2 * terms, terms, entries * kEntryBytes}, limits);
}

}  // namespace

template <Scalar W>
Csr<W> normal_matrix(const Rows<W>& b, std::span<const double> scales, const Limits& limits,
                     const Team& team) {
  const std::vector<int> dense = find_dense_rows(b);
  Buffer<int> places(b.rows, -1);  // of the dense rows, in the result
  for (int k = 0; k < std::ssize(dense); ++k) places[dense[k]] = static_cast<int>(b.cols) + k;
  double terms = 0;
  std::int64_t longest = 0;
  for (std::int64_t i = 0; i < b.rows; ++i) {
    const std::int64_t length = places[i] < 0 ? b.length(i) : 0;
    terms += static_cast<double>(length * length);
    longest = std::max(longest, length);
  }
  // The product has at least the entries that its longest row gives it.
  const auto least = static_cast<double>(longest * longest);
  check_affordable({least / 2, 2 * terms, terms, 2 * least * (sizeof(W) + sizeof(int))}, limits);

  const Csr<W> transposed = adjoint(b, team);
  const Rows<W> columns = rows_of(transposed);
  check_product_fits(b, columns, places, terms, limits);
  const std::int64_t size = b.cols + std::ssize(dense);
  const auto expected = static_cast<std::int64_t>(std::min(terms, 4.0 * b.nonzeros())) + size;
  return build_rows<W>({size, size, expected}, team, [&] {
    return [&, sum = RowSum<W>(size)](std::int64_t j, RowWriter<W>& out) mutable {
      if (j >= b.cols) {
        const int i = dense[j - b.cols];
        for (auto k = b.offsets[i]; k < b.offsets[i + 1]; ++k)
          out.add(b.columns[k], b.values[k] * scales[b.columns[k]]);
        return out.add(j, -1);
      }
      sum.add(static_cast<int>(j), W{});
      for (auto k = columns.offsets[j]; k < columns.offsets[j + 1]; ++k) {
        const int i = columns.columns[k];
        const W factor = columns.values[k] * scales[j];
        places[i] < 0 ? sum.add_row(b, i, factor) : sum.add(places[i], factor);
      }
      sum.sort();
      sum.drain([&](int column, W value) {
        out.add(column, column < b.cols ? value * scales[column] : value);
      });
    };
  });
}

TREADLE_INSTANTIATE_WIDE_FUNCTION(normal_matrix);

}  // namespace treadle::detail
