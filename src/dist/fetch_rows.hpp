// Brings the rows of a rank's ghosts from their owners, along the halo that is already planned.
#pragma once

#include <cstdint>
#include <span>

#include "comm/index_map.hpp"
#include "sparse/csr/rows.hpp"

namespace treadle::detail {

/// Compressed rows, one for each ghost, with columns in whatever numbering their owners gave.
template <class Index, Scalar T>
struct FetchedRows {
  Buffer<std::int64_t> offsets;
  Buffer<Index> columns;
  Buffer<T> values;
};

/// Collective. `list(user, i, add)` calls `add(column, value)` for what the rank `user` is to get
/// of this rank's row i. It is called twice.
template <class Index, Scalar T, class List>
FetchedRows<Index, T> fetch_rows(const IndexMap& wanted, const List& list, const Team& team) {
  const Halo& halo = wanted.halo();
  const auto for_shared = [&](const auto& visit) {
    for (const auto& [user, begin, count] : halo.users) {
      for (auto slot = begin; slot < begin + count; ++slot) visit(user, slot);
    }
  };
  const auto allocate = [&](FetchedRows<Index, T>& rows) {
    rows.columns = Buffer<Index>(counts_to_offsets(rows.offsets, team));
    rows.values = Buffer<T>(rows.columns.size());
  };
  FetchedRows<Index, T> out{Buffer<std::int64_t>(halo.shared.size() + 1, 0), {}, {}};
  FetchedRows<Index, T> in{Buffer<std::int64_t>(std::ssize(wanted.ghosts()) + 1), {}, {}};
  Messages messages(wanted.comm());

  for_shared([&](int user, std::int64_t slot) {
    list(user, halo.shared[slot], [&](Index, T) { ++out.offsets[slot]; });
  });
  wanted.comm().check();
  for (const auto& [rank, begin, count] : halo.owners)
    messages.receive(rank, &in.offsets[begin], count);
  for (const auto& [rank, begin, count] : halo.users)
    messages.send(rank, &out.offsets[begin], count);
  messages.wait();

  allocate(in);
  allocate(out);
  for_shared([&](int user, std::int64_t slot) {
    std::int64_t k = out.offsets[slot];
    list(user, halo.shared[slot], [&](Index column, T value) {
      out.columns[k] = column;
      out.values[k++] = value;
    });
  });
  wanted.comm().check();
  for (const auto& [rank, begin, count] : halo.owners) {
    const std::int64_t first = in.offsets[begin];
    const std::int64_t size = in.offsets[begin + count] - first;
    messages.receive(rank, in.columns.data() + first, size)
        .receive(rank, in.values.data() + first, size);
  }
  for (const auto& [rank, begin, count] : halo.users) {
    const std::int64_t first = out.offsets[begin];
    const std::int64_t size = out.offsets[begin + count] - first;
    messages.send(rank, out.columns.data() + first, size)
        .send(rank, out.values.data() + first, size);
  }
  messages.wait();
  return in;
}

}  // namespace treadle::detail
