#include "dist/overlap.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

#include "dist/fetch_rows.hpp"
#include "dist/numbering.hpp"

namespace treadle::detail {
namespace {

/// The rows that are the ghosts of `wanted`, and the map of their columns and those of `a`.
template <Scalar T>
struct GhostRows {
  GhostRows(const DistCsr<T>& a, const IndexMap& wanted, const RowFilter& is_wanted,
            const Team& team) {
    const auto list = [&](int /*user*/, std::int32_t i, const auto& add) {
      if (is_wanted && !is_wanted(i)) return;
      for (auto k = a.local.offsets[i]; k < a.local.offsets[i + 1]; ++k)
        add(a.column_map.to_global(a.local.columns[k]), a.local.values[k]);
    };
    auto fetched = fetch_rows<std::int64_t, T>(wanted, list, team);
    numbers = localise_both(a.column_map, fetched.columns, a.column_map.ghosts(), team);
    rows = assemble(CsrArrays<T>{numbers.map.size(), std::move(fetched.offsets),
                                 std::move(numbers.first), std::move(fetched.values)},
                    team);
  }

  Localised numbers;
  Csr<T> rows;
};

/// The rows of `a` above `count` others, of which those at `places` are the ghosts' and the rest
/// are empty.
template <Scalar T>
Csr<T> stacked(const DistCsr<T>& a, const GhostRows<T>& ghosts, std::int64_t count,
               std::span<const std::int32_t> places, const Team& team) {
  const Rows<T>& top = a.local;
  const Rows<T> bottom = rows_of(ghosts.rows);
  const std::int64_t size = top.nonzeros() + bottom.nonzeros();
  CsrArrays<T> out{bottom.cols, Buffer<std::int64_t>(top.rows + count + 1),
                   Buffer<std::int32_t>(size), Buffer<T>(size)};
  std::int64_t* const last = std::copy_n(top.offsets, top.rows + 1, out.offsets.data()) - 1;
  std::fill_n(last + 1, count, 0);
  for (std::int64_t g = 0; g < bottom.rows; ++g) out.offsets[places[g] + 1] = bottom.length(g);
  std::inclusive_scan(last, last + count + 1, last);

  const auto renumbered = [owned = a.column_map.owned(), of_ghosts = ghosts.numbers.second.data()](
                              std::int32_t j) { return j < owned ? j : of_ghosts[j - owned]; };
  for_rows(top, team, [&](std::int64_t i, std::int64_t end) {
    const std::int64_t first = top.offsets[i];
    std::transform(top.columns + first, top.columns + top.offsets[end], out.columns.data() + first,
                   renumbered);
    std::copy(top.values + first, top.values + top.offsets[end], out.values.data() + first);
  });
  std::copy_n(bottom.columns, bottom.nonzeros(), out.columns.data() + top.nonzeros());
  std::copy_n(bottom.values, bottom.nonzeros(), out.values.data() + top.nonzeros());
  return CsrAccess::adopt(std::move(out));
}

}  // namespace

// Columns travel as their user numbers them. Only it knows the number of a diagonal.
template <Scalar T>
Mirrored<T>::Mirrored(const DistCsr<T>& a, const Team& team) : own_(a.local) {
  if (a.is_whole()) return;
  constexpr std::int32_t kDiagonal = -1;
  const Partition& owners = a.column_map.partition();
  const std::int64_t* const ghosts = a.column_map.ghosts().data();
  const auto list = [&](int user, std::int32_t i, const auto& add) {
    const T* diagonal = nullptr;
    for (auto k = own_.offsets[i]; k < own_.offsets[i + 1]; ++k) {
      const std::int32_t j = own_.columns[k];
      if (j == i) diagonal = own_.values + k;
      const std::int64_t theirs = j < own_.rows ? -1 : ghosts[j - own_.rows] - owners.begin(user);
      if (0 <= theirs && theirs < owners.size(user))
        add(static_cast<std::int32_t>(theirs), own_.values[k]);
    }
    if (diagonal) add(kDiagonal, *diagonal);
  };
  auto [offsets, columns, values] = fetch_rows<std::int32_t, T>(a.column_map, list, team);
  for (std::int64_t g = 0; g + 1 < offsets.size(); ++g) {
    if (offsets[g + 1] > offsets[g] && columns[offsets[g + 1] - 1] == kDiagonal)
      columns[offsets[g + 1] - 1] = static_cast<std::int32_t>(own_.rows + g);
  }
  ghosts_ =
      CsrAccess::adopt<T>({own_.cols, std::move(offsets), std::move(columns), std::move(values)});
}

template <Scalar T>
DistCsr<T> with_overlap(const DistCsr<T>& a, const Team& team, const RowFilter& is_wanted) {
  if (a.is_whole()) return a;
  const GhostRows<T> ghosts(a, a.column_map, is_wanted, team);
  const IndexMap& map = ghosts.numbers.map;
  return {stacked(a, ghosts, std::ssize(map.ghosts()), ghosts.numbers.second, team), map, map};
}

template <Scalar T>
DistCsr<T> right_factor(const IndexMap& left, const DistCsr<T>& b, const Team& team) {
  if (b.is_whole()) return b;
  const GhostRows<T> ghosts(b, left, {}, team);
  Buffer<std::int32_t> places(ghosts.rows.rows());
  std::iota(places.begin(), places.end(), static_cast<std::int32_t>(left.owned()));
  return {stacked(b, ghosts, places.size(), places, team), left, ghosts.numbers.map};
}

TREADLE_INSTANTIATE_CLASS(Mirrored);
TREADLE_INSTANTIATE_FUNCTION(with_overlap);
TREADLE_INSTANTIATE_FUNCTION(right_factor);

}  // namespace treadle::detail
