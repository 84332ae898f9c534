#include "sparse/ordering/column_orders.hpp"

#include <amd.h>
#include <btf.h>
#include <colamd.h>

#include <algorithm>
#include <array>
#include <new>
#include <numeric>
#include <span>
#include <utility>

#include "core/failures.hpp"
#include "sparse/tuning.hpp"

namespace treadle::detail {
namespace {

// No factor of more entries can be indexed, so counting stops here.
constexpr double kMaxIndexedEntries = 0x1p31;

std::vector<int> inverse_of(std::span<const int> order) {
  std::vector<int> places(order.size());
  for (int place = 0; place < std::ssize(order); ++place) places[order[place]] = place;
  return places;
}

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
void count_ata_factor(const Pattern& a, std::span<const int> order, Ordering& ordering) {
  const CscPattern columns(a, a.nonzeros());
  std::vector<int> first_place(a.rows, -1);
  std::vector<int> parent(a.cols, -1);
  std::vector<int> seen_from(a.cols, -1);
  std::vector<int> column_counts(a.cols, 1);
  for (int k = 0; k < a.cols && ordering.entries < kMaxIndexedEntries; ++k) {
    seen_from[k] = k;
    std::int64_t length = 1;
    for (int at = columns.starts[order[k]]; at < columns.starts[order[k] + 1]; ++at) {
      int& first = first_place[columns.rows[at]];
      if (first < 0) first = k;
      for (int j = first; std::exchange(seen_from[j], k) != k; j = parent[j], ++length) {
        ++column_counts[j];
        if (parent[j] < 0) parent[j] = k;
      }
    }
    ordering.entries += static_cast<double>(length);
  }
  for (const double count : column_counts) ordering.flops += 2 * count * count;
}

}  // namespace

Ordering order_for_diagonal_pivots(const Pattern& a) {
  const std::vector<int> starts(a.offsets, a.offsets + a.rows + 1);
  std::vector<int> order(a.rows);
  std::array<double, AMD_INFO> info{};
  if (amd_order(static_cast<int>(a.rows), starts.data(), a.columns, order.data(), nullptr,
                info.data()) < AMD_OK) {
    throw std::bad_alloc();
  }
  return {inverse_of(order), info[AMD_LNZ] + static_cast<double>(a.rows),
          2 * info[AMD_NMULTSUBS_LU]};
}

Ordering order_for_any_pivots(const Pattern& a) {
  const auto size = static_cast<int>(a.rows);
  const std::size_t room = colamd_recommended(static_cast<int>(a.nonzeros()), size, size);
  if (room == 0 || !std::in_range<int>(room)) {
    throw Declined(Declined::Cause::size, "the matrix has more entries than COLAMD can index");
  }
  CscPattern columns(a, room);
  std::array<int, COLAMD_STATS> statistics{};
  colamd(size, size, static_cast<int>(room), columns.rows.data(), columns.starts.data(), nullptr,
         statistics.data());
  const auto order = std::span(columns.starts).first(size);
  Ordering ordering{inverse_of(order)};
  count_ata_factor(a, order, ordering);
  return ordering;
}

std::vector<int> transversal(const Pattern& a) {
  const auto size = static_cast<int>(a.rows);
  std::vector<int> columns(size);
  std::iota(columns.begin(), columns.end(), 0);
  const auto has_diagonal = [&](int i) { return std::ranges::binary_search(a.columns_of(i), i); };
  if (std::ranges::all_of(columns, has_diagonal)) return columns;

  CscPattern by_column(a, a.nonzeros());
  std::vector<int> scratch(5 * a.rows);
  double passes = 0;
  btf_maxtrans(size, size, by_column.starts.data(), by_column.rows.data(),
               tuning::kMaxTransversalPasses, &passes, columns.data(), scratch.data());
  std::vector<bool> taken(size);
  for (const int j : columns) {
    if (j >= 0) taken[j] = true;
  }
  for (int spare = 0; int& j : columns) {
    if (j >= 0) continue;
    while (taken[spare]) ++spare;
    j = spare++;
  }
  return columns;
}

}  // namespace treadle::detail
