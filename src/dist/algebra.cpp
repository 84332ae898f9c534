#include "dist/algebra.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "comm/router.hpp"
#include "dist/numbering.hpp"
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

/// The own rows of `a`, plus `more`. The result has `row_map`, or else the map of its columns.
template <Scalar T>
DistCsr<T> with_entries(const DistCsr<T>& a, const Buffer<GlobalEntry<T>>& more,
                        const std::optional<IndexMap>& row_map, const Team& team) {
  const std::span<const std::int64_t> known = a.column_map.ghosts();
  Buffer<std::int64_t> global(more.size() + std::ssize(known));
  std::ranges::copy(known,
                    std::ranges::transform(more, global.data(), &GlobalEntry<T>::column).out);
  Buffer<std::int32_t> local(global.size());
  const IndexMap columns = localise<std::int64_t>(a.column_map, global, local.data(), team);
  const std::vector<std::int32_t> renumbered(local.begin() + more.size(), local.end());
  local.truncate(more.size());

  const IndexMap rows = row_map.value_or(columns);
  Triplets<T> added{rows.size(), columns.size(), Buffer<std::int32_t>(more.size()),
                    std::move(local), Buffer<T>(more.size())};
  for (std::int64_t k = 0; k < more.size(); ++k) {
    added.row_indices[k] = rows.to_local(more[k].row);
    added.values[k] = more[k].value;
  }
  const Csr<T> rest = assemble(std::move(added), team);
  const Rows<T> own = first_rows(a.local, a.row_map.owned());
  return {assemble(concatenate_rows(own, rows_of(rest), renumbered, team), team), rows, columns};
}

/// The entries of `a` in the rows that are the ghosts of `wanted`.
template <Scalar T>
Buffer<GlobalEntry<T>> fetch_rows(const DistCsr<T>& a, const IndexMap& wanted, Overlap extent) {
  const Partition& owners = a.column_map.partition();
  const Halo& halo = wanted.halo();
  return Router::send_listed<GlobalEntry<T>>(a.comm(), [&](const auto& send) {
    for (const auto& [user, begin, count] : halo.users) {
      for (const std::int32_t i : std::span(halo.shared).subspan(begin, count)) {
        const std::int64_t row = a.row_map.to_global(i);
        for (auto k = a.local.offsets[i]; k < a.local.offsets[i + 1]; ++k) {
          const std::int64_t column = a.column_map.to_global(a.local.columns[k]);
          const bool is_mirror = owners.begin(user) <= column && column < owners.end(user);
          if (extent == Overlap::whole || is_mirror || column == row) {
            send(user, {row, column, a.local.values[k]});
          }
        }
      }
    }
  });
}

}  // namespace

template <Scalar T>
Csr<T> diagonal_block(const DistCsr<T>& a, const Team& team) {
  const Rows<T> own = first_rows(a.local, a.row_map.owned());
  CsrArrays<T> out{.cols = a.column_map.owned(), .offsets = Buffer<std::int64_t>(own.rows + 1)};
  for_rows(own, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      std::int64_t k = own.offsets[i + 1];
      while (k > own.offsets[i] && own.columns[k - 1] >= out.cols) --k;
      out.offsets[i] = k - own.offsets[i];
    }
  });
  out.columns = Buffer<std::int32_t>(counts_to_offsets(out.offsets, team));
  out.values = Buffer<T>(out.columns.size());
  for_rows(own, team, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) {
      const std::int64_t length = out.offsets[i + 1] - out.offsets[i];
      std::copy_n(own.columns + own.offsets[i], length, out.columns.data() + out.offsets[i]);
      std::copy_n(own.values + own.offsets[i], length, out.values.data() + out.offsets[i]);
    }
  });
  return CsrAccess::adopt(std::move(out));
}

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
  return with_entries(a, arrivals, a.row_map.without_ghosts(), team);
}

template <Scalar T>
DistCsr<T> pruned(const DistCsr<T>& a, const Team& team) {
  if (a.is_whole()) return a;
  Buffer<std::int32_t> numbers(a.local.cols, 0);
  for (const std::int32_t j : std::span(a.local.columns, a.local.nonzeros())) numbers[j] = 1;
  const std::int64_t owned = a.column_map.owned();
  std::vector<std::int64_t> ghosts;
  for (std::int64_t j = owned; j < a.local.cols; ++j) {
    const bool is_used =
        std::exchange(numbers[j], static_cast<std::int32_t>(owned + std::ssize(ghosts))) != 0;
    if (is_used) ghosts.push_back(a.column_map.to_global(j));
  }
  const IndexMap columns = a.column_map.with_ghosts(std::move(ghosts));
  const Buffer<std::int64_t> no_entries(a.local.rows + 1, 0);
  const Rows<T> shape{{a.local.rows, columns.size(), no_entries.data(), nullptr}, nullptr};
  return {
      CsrAccess::adopt(concatenate_rows(a.local, shape, std::span(numbers).subspan(owned), team)),
      a.row_map, columns};
}

template <Scalar T>
DistCsr<T> with_overlap(const DistCsr<T>& a, Overlap extent, const Team& team) {
  return a.is_whole() ? a
                      : with_entries(a, fetch_rows(a, a.column_map, extent), std::nullopt, team);
}

template <Scalar T>
DistCsr<T> right_factor(const IndexMap& left, const DistCsr<T>& b, const Team& team) {
  return b.is_whole() ? b : with_entries(b, fetch_rows(b, left, Overlap::whole), left, team);
}

template <Scalar L>
DistCsr<Wide<L>> galerkin_product(const DistCsr<L>& r, const DistCsr<Wide<L>>& a,
                                  const DistCsr<L>& p, const Team& team) {
  const DistCsr<Wide<L>> middle = right_factor(r.column_map, a, team);
  const DistCsr<L> right = right_factor(middle.column_map, p, team);
  Csr<Wide<L>> product =
      galerkin_product(r.local, middle.local, right.local, a.row_map.owned(), team);
  return pruned<Wide<L>>({std::move(product), r.row_map, right.column_map}, team);
}

TREADLE_INSTANTIATE_FUNCTION(diagonal_block);
TREADLE_INSTANTIATE_FUNCTION(concatenate_rows);
TREADLE_INSTANTIATE_FUNCTION(assembled);
TREADLE_INSTANTIATE_FUNCTION(pruned);
TREADLE_INSTANTIATE_FUNCTION(with_overlap);
TREADLE_INSTANTIATE_FUNCTION(right_factor);
#define TREADLE_INSTANTIATE(T)                                                           \
  template DistCsr<Wide<T>> galerkin_product(const DistCsr<T>&, const DistCsr<Wide<T>>&, \
                                             const DistCsr<T>&, const Team&);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
