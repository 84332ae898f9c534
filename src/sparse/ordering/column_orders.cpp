#include "sparse/ordering/column_orders.hpp"

#include <colamd.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "core/failures.hpp"

namespace treadle::detail {
namespace {

// No factor of more entries is worth making without supernodes, so counting stops here.
constexpr double kMostCountedEntries = 0x1p31;

/// The pattern in CSC, with `room` row indices: COLAMD uses the excess as work space.
struct CscPattern {
  CscPattern(const Pattern& a, std::size_t room) : starts(a.cols + 1), rows(room) {
    for (std::int64_t k = 0; k < a.nonzeros(); ++k) ++starts[a.columns[k]];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (auto i = static_cast<int>(a.rows); i-- > 0;) {
      for (const std::int32_t j : a.columns_of(i)) rows[--starts[j]] = i;
    }
  }

  std::vector<int> starts;
  std::vector<int> rows;
};

/// Counts the Cholesky factor of A' A by row subtrees of the column elimination tree. A row of A is
/// a clique in A' A, which fills in exactly as the star from its first column does.
void count_ata_factor(const Pattern& a, double dense_length, ColumnOrder& ordering) {
  const Buffer<int>& order = ordering.order;
  const CscPattern columns(a, a.nonzeros());
  std::vector<int> first_place(a.rows, -1);
  std::vector<int> parent(a.cols, -1);
  std::vector<int> seen_from(a.cols, -1);
  std::vector<int> column_counts(a.cols, 1);
  for (int k = 0; k < a.cols && ordering.entries < kMostCountedEntries; ++k) {
    seen_from[k] = k;
    std::int64_t length = 1;
    for (int at = columns.starts[order[k]]; at < columns.starts[order[k] + 1]; ++at) {
      if (static_cast<double>(a.length(columns.rows[at])) > dense_length) continue;
      int& first = first_place[columns.rows[at]];
      if (first < 0) first = k;
      for (int j = first; std::exchange(seen_from[j], k) != k; j = parent[j], ++length) {
        ++column_counts[j];
        if (parent[j] < 0) parent[j] = k;
      }
    }
    ordering.entries += static_cast<double>(length);
  }
  double dense = 0;
  for (int i = 0; i < a.rows; ++i) dense += static_cast<double>(a.length(i)) > dense_length ? 1 : 0;
  ordering.entries += dense * static_cast<double>(a.cols);
  for (const double count : column_counts) ordering.flops += 2 * (count + dense) * (count + dense);
}

}  // namespace

ColumnOrder order_for_any_pivots(const Pattern& a, double dense_length) {
  const auto size = static_cast<int>(a.rows);
  const std::size_t room = colamd_recommended(static_cast<int>(a.nonzeros()), size, size);
  if (room == 0 || !std::in_range<int>(room)) {
    throw Declined(Declined::Cause::size, "the matrix has more entries than COLAMD can index");
  }
  CscPattern columns(a, room);
  std::array<int, COLAMD_STATS> statistics{};
  colamd(size, size, static_cast<int>(room), columns.rows.data(), columns.starts.data(), nullptr,
         statistics.data());
  ColumnOrder ordering{Buffer<int>(std::span(columns.starts).first(size), {1})};
  count_ata_factor(a, dense_length, ordering);
  return ordering;
}

}  // namespace treadle::detail
