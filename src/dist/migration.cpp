#include "dist/migration.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>

#include "comm/router.hpp"
#include "dist/fetch_rows.hpp"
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
  const auto key = [](const Arrival& a) { return std::tie(a.run, a.place); };
  if (!std::ranges::is_sorted(arrivals, {}, key)) std::ranges::sort(arrivals, {}, key);
  check_indexable(arrivals.size());
  Buffer<std::int64_t> rows(arrivals.size());
  std::ranges::transform(arrivals, rows.begin(), &Arrival::row);
  return rows;
}

/// The columns that have an entry in those of `rows` that `a` has.
std::vector<std::int32_t> columns_in(const Pattern& a, std::span<const std::int32_t> rows) {
  Buffer<bool> is_used(a.cols, false);
  for (const std::int32_t i : rows) {
    if (i >= a.rows) continue;
    for (const std::int32_t j : a.columns_of(i)) is_used[j] = true;
  }
  std::vector<std::int32_t> used;
  for (std::int32_t j = 0; j < a.cols; ++j) {
    if (is_used[j]) used.push_back(j);
  }
  return used;
}

/// The rows of `own` and then of `arrived`, in the order of `sources`. The columns of `own` get new
/// `numbers`.
template <Scalar T>
CsrArrays<T> picked_rows(const Rows<T>& own, const std::int32_t* numbers, const Rows<T>& arrived,
                         std::span<const std::int32_t> sources, const Team& team) {
  CsrArrays<T> out{.cols = arrived.cols, .offsets = Buffer<std::int64_t>(std::ssize(sources) + 1)};
  std::ranges::transform(sources, out.offsets.begin(), [&](std::int32_t i) {
    return i < own.rows ? own.length(i) : arrived.length(i - own.rows);
  });
  out.columns = Buffer<std::int32_t>(counts_to_offsets(out.offsets, team));
  out.values = Buffer<T>(out.columns.size());
  const auto copy_row = [&](const Rows<T>& a, std::int64_t i, std::int64_t to, auto number) {
    for (auto k = a.offsets[i], end = a.offsets[i + 1]; k < end; ++k, ++to) {
      out.columns[to] = number(a.columns[k]);
      out.values[to] = a.values[k];
    }
  };
  const Pattern shape{std::ssize(sources), out.cols, out.offsets.data(), nullptr};
  for_rows(shape, team, [&](std::int64_t row, std::int64_t end) {
    for (; row < end; ++row) {
      if (const std::int32_t i = sources[row]; i < own.rows) {
        copy_row(own, i, out.offsets[row], [=](std::int32_t j) { return numbers[j]; });
      } else {
        copy_row(arrived, i - own.rows, out.offsets[row], std::identity());
      }
    }
  });
  return out;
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
  Buffer<std::int64_t> global(old.cols);  // the new index of each column
  {
    Buffer<std::int64_t> indices(to_.owned());
    std::iota(indices.begin(), indices.end(), to_.first());
    Mover<std::int64_t>(*this).back(indices.data(), global.data());
  }
  a.column_map.update_ghosts(global.data());
  const auto list = [&](int /*user*/, std::int32_t i, const auto& add) {
    for (auto k = old.offsets[i]; k < old.offsets[i + 1]; ++k)
      add(global[old.columns[k]], old.values[k]);
  };
  auto arrived = fetch_rows<std::int64_t, T>(from_, list, team);

  const std::vector<std::int32_t> kept = columns_in(old, *sources_);
  for (std::int64_t k = 0; k < std::ssize(kept); ++k) global[k] = global[kept[k]];
  global.truncate(std::ssize(kept));
  const auto [columns, of_arrived, of_kept] =
      localise_both(to_, std::exchange(arrived.columns, {}), global, team);
  Buffer<std::int32_t> numbers(old.cols);
  for (std::int64_t k = 0; k < of_kept.size(); ++k) numbers[kept[k]] = of_kept[k];

  const Rows<T> unsorted{
      {arrived.offsets.size() - 1, columns.size(), arrived.offsets.data(), of_arrived.data()},
      arrived.values.data()};
  return {assemble(picked_rows(old, numbers.data(), unsorted, *sources_, team), team), to_,
          columns};
}

#define TREADLE_INSTANTIATE(T) \
  template DistCsr<T> Migration::moved(const DistCsr<T>&, const Team&) const;
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
