#include "dist/algebra.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "comm/router.hpp"
#include "dist/numbering.hpp"
#include "dist/overlap.hpp"
#include "sparse/csr/galerkin.hpp"

namespace treadle::detail {
namespace {

/// With global indices, on its way to another rank.
template <Scalar T>
struct GlobalEntry {
  std::int64_t row;
  std::int64_t column;
  T value;
};

/// The own rows of `a`, plus `more`.
template <Scalar T>
DistCsr<T> with_entries(const DistCsr<T>& a, const Buffer<GlobalEntry<T>>& more, const Team& team) {
  const IndexMap rows = a.row_map.without_ghosts();
  Buffer<std::int64_t> global(more.size());
  std::ranges::transform(more, global.data(), &GlobalEntry<T>::column);
  auto [columns, local, renumbered] =
      localise_both(a.column_map, global, a.column_map.ghosts(), team);
  Triplets<T> added{rows.size(), columns.size(), Buffer<std::int32_t>(more.size()),
                    std::move(local), Buffer<T>(more.size())};
  for (std::int64_t k = 0; k < more.size(); ++k) {
    added.row_indices[k] = rows.to_local(more[k].row);
    added.values[k] = more[k].value;
  }
  const Csr<T> rest = assemble(std::move(added), team);
  const Rows<T> own = first_rows(a.local, rows.owned());
  return {assemble(concatenate_rows(own, rows_of(rest), renumbered, team), team), rows, columns};
}

}  // namespace

template <Scalar T>
CsrArrays<T> concatenate_rows(const Rows<T>& a, const Rows<T>& b,
                              std::span<const std::int32_t> renumbered, const Team& team) {
  const auto start = [&](std::int64_t i) { return a.offsets[std::min(i, a.rows)]; };
  const std::int64_t kept = a.cols - std::ssize(renumbered);
  CsrArrays<T> out{b.cols, Buffer<std::int64_t>(b.rows + 1),
                   Buffer<std::int32_t>(a.nonzeros() + b.nonzeros()),
                   Buffer<T>(a.nonzeros() + b.nonzeros())};
  for (std::int64_t i = 0; i <= b.rows; ++i) out.offsets[i] = start(i) + b.offsets[i];
  for_rows({b.rows, b.cols, out.offsets.data(), nullptr}, team, [&](auto i, std::int64_t end) {
    for (std::int64_t to = out.offsets[i]; i < end; ++i) {
      for (auto k = start(i); k < start(i + 1); ++k, ++to) {
        out.columns[to] = a.columns[k] < kept ? a.columns[k] : renumbered[a.columns[k] - kept];
        out.values[to] = a.values[k];
      }
      for (auto k = b.offsets[i]; k < b.offsets[i + 1]; ++k, ++to) {
        out.columns[to] = b.columns[k];
        out.values[to] = b.values[k];
      }
    }
  });
  return out;
}

template <Scalar T>
DistCsr<T> assembled(const DistCsr<T>& a, const Team& team) {
  if (a.comm().all(a.row_map.ghosts().empty())) return a;
  const auto arrivals = Router::send_listed<GlobalEntry<T>>(a.comm(), [&](const auto& send) {
    for (std::int64_t i = a.row_map.owned(); i < a.local.rows; ++i) {
      const std::int64_t row = a.row_map.to_global(i);
      const int owner = a.row_map.partition().owner(row);
      for (auto k = a.local.offsets[i]; k < a.local.offsets[i + 1]; ++k) {
        send(owner, {row, a.column_map.to_global(a.local.columns[k]), a.local.values[k]});
      }
    }
  });
  return with_entries(a, arrivals, team);
}

template <Scalar T>
DistCsr<T> pruned(Csr<T> entries, const IndexMap& rows, const IndexMap& columns) {
  if (columns.is_whole()) return {std::move(entries), rows, columns};
  CsrArrays<T> a = CsrAccess::release(std::move(entries));
  const Pattern pattern{a.offsets.size() - 1, a.cols, a.offsets.data(), a.columns.data()};
  const auto owned = static_cast<std::int32_t>(columns.owned());
  const auto for_ghost_entries = [&](const auto& visit) {
    for (std::int64_t i = 0; i < pattern.rows; ++i) {
      for (auto k = first_ghost_entry(pattern, i, owned); k < a.offsets[i + 1]; ++k)
        visit(a.columns[k]);
    }
  };
  Buffer<std::int32_t> numbers(std::ssize(columns.ghosts()), 0);
  for_ghost_entries([&](std::int32_t j) { numbers[j - owned] = 1; });
  std::vector<std::int64_t> ghosts;
  for (std::int64_t g = 0; g < numbers.size(); ++g) {
    if (std::exchange(numbers[g], owned + static_cast<std::int32_t>(ghosts.size())) != 0)
      ghosts.push_back(columns.ghosts()[g]);
  }
  for_ghost_entries([&](std::int32_t& j) { j = numbers[j - owned]; });
  a.cols = owned + std::ssize(ghosts);
  return {CsrAccess::adopt(std::move(a)), rows, columns.with_ghosts(std::move(ghosts))};
}

template <Scalar L>
DistCsr<Wide<L>> galerkin_product(const DistCsr<L>& r, const DistCsr<Wide<L>>& a,
                                  const DistCsr<L>& p, const Team& team) {
  const DistCsr<Wide<L>> middle = right_factor(r.column_map, a, team);
  const DistCsr<L> right = right_factor(middle.column_map, p, team);
  Csr<Wide<L>> product =
      galerkin_product(r.local, middle.local, right.local, a.row_map.owned(), team);
  return pruned(std::move(product), r.row_map, right.column_map);
}

TREADLE_INSTANTIATE_FUNCTION(concatenate_rows);
TREADLE_INSTANTIATE_FUNCTION(assembled);
TREADLE_INSTANTIATE_FUNCTION(pruned);
#define TREADLE_INSTANTIATE(T)                                                           \
  template DistCsr<Wide<T>> galerkin_product(const DistCsr<T>&, const DistCsr<Wide<T>>&, \
                                             const DistCsr<T>&, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
