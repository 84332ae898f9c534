#include "dist/migration.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "comm/router.hpp"
#include "dist/numbering.hpp"

namespace treadle::detail {
namespace {

/// The old global index of each row that this rank gets, in their new order.
Buffer<std::int64_t> arriving_rows(const IndexMap& from, std::span<const NewPlace> destinations) {
  struct Arrival {
    std::int64_t run;
    std::int64_t place;
    std::int64_t row;
  };
  auto arrivals = Router::send_listed<Arrival>(from.comm(), [&](const auto& send) {
    for (std::int64_t i = 0; i < from.owned(); ++i) {
      const auto [rank, run, place] = destinations[i];
      send(static_cast<int>(rank), {run, place, from.to_global(i)});
    }
  });
  std::ranges::sort(arrivals, {}, [](const Arrival& a) { return std::tie(a.run, a.place); });
  check_indexable(arrivals.size());
  Buffer<std::int64_t> rows(arrivals.size());
  std::ranges::transform(arrivals, rows.begin(), &Arrival::row);
  return rows;
}

/// `of_entry(k)` for the entries of the new rows, which begin at `offsets`.
template <class U, class OfEntry>
Buffer<U> moved_entries(const Pattern& a, const IndexMap& from,
                        std::span<const std::int32_t> sources,
                        std::span<const std::int64_t> offsets, const OfEntry& of_entry) {
  const Halo& halo = from.halo();
  const Buffer<U> arrivals = Router::send_listed<U>(from.comm(), [&](const auto& send) {
    for (const auto& [user, begin, count] : halo.users) {
      for (const std::int32_t i : std::span(halo.shared).subspan(begin, count)) {
        for (auto k = a.offsets[i]; k < a.offsets[i + 1]; ++k) send(user, of_entry(k));
      }
    }
  });
  // They arrive in the order of the ghosts.
  Buffer<U> entries(offsets.back());
  Buffer<std::int32_t> rows_of_ghosts(std::ssize(from.ghosts()));
  for (std::int32_t row = 0; row < std::ssize(sources); ++row) {
    const std::int32_t i = sources[row];
    if (i >= from.owned()) {
      rows_of_ghosts[i - from.owned()] = row;
      continue;
    }
    for (std::int64_t k = 0; k < a.length(i); ++k)
      entries[offsets[row] + k] = of_entry(a.offsets[i] + k);
  }
  const U* next = arrivals.data();
  for (const std::int32_t row : rows_of_ghosts) {
    const std::int64_t length = offsets[row + 1] - offsets[row];
    std::copy_n(std::exchange(next, next + length), length, entries.data() + offsets[row]);
  }
  return entries;
}

}  // namespace

Migration::Migration(const IndexMap& from, std::span<const NewPlace> destinations,
                     const Team& team) {
  const Buffer<std::int64_t> rows = arriving_rows(from, destinations);
  Buffer<std::int32_t> sources(rows.size());
  from_ = localise<std::int64_t>(from, rows, sources.data(), team);
  to_ = from.resized(rows.size());
  sources_ = std::make_shared<Buffer<std::int32_t>>(std::move(sources));
}

template <Scalar T>
DistCsr<T> Migration::moved(const DistCsr<T>& a, const Team& team) const {
  const Rows<T>& old = a.local;
  Buffer<std::int64_t> numbers(old.cols);  // the new global one of each column
  Buffer<std::int64_t> offsets(to_.owned() + 1);
  {
    Buffer<std::int64_t> lengths(old.rows);
    for (std::int64_t i = 0; i < old.rows; ++i) lengths[i] = old.length(i);
    const Mover<std::int64_t> mover(*this);
    std::iota(offsets.begin(), offsets.end(), to_.first());
    mover.back(offsets.data(), numbers.data());
    mover.forward(lengths.data(), offsets.data());
  }
  counts_to_offsets(offsets, team);
  a.column_map.update_ghosts(numbers.data());

  const auto global = moved_entries<std::int64_t>(
      old, from_, *sources_, offsets, [&](std::int64_t k) { return numbers[old.columns[k]]; });
  Buffer<std::int32_t> local(global.size());
  const IndexMap columns = localise<std::int64_t>(to_, global, local.data(), team);
  auto values = moved_entries<T>(old, from_, *sources_, offsets,
                                 [&](std::int64_t k) { return old.values[k]; });
  return {assemble(
              CsrArrays<T>{columns.size(), std::move(offsets), std::move(local), std::move(values)},
              team),
          to_, columns};
}

#define TREADLE_INSTANTIATE(T) \
  template DistCsr<T> Migration::moved(const DistCsr<T>&, const Team&) const;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
