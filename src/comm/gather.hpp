// Between a distributed vector and the whole of it, in the natural numbering, on the root. All
// calls are collective, and to be made within `together`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "comm/index_map.hpp"
#include "comm/router.hpp"

namespace treadle::detail {

/// This rank's segment of the vector that the root gives.
template <class T>
Buffer<T> scatter_from_root(const IndexMap& map, const T* whole) {
  const Partition& partition = map.partition();
  Buffer<T> values(map.comm().is_root() ? partition.total() : 0);
  Buffer<int> owners(values.size());
  for (std::int64_t i = 0; i < values.size(); ++i) {
    values[i] = whole[partition.to_natural(i)];
    owners[i] = partition.owner(i);
  }
  Router(map.comm(), std::move(owners)).route(values);
  return values;
}

/// On the root, the vector of which each rank gives its segment.
template <class T>
Buffer<T> gather_to_root(const IndexMap& map, const T* segment) {
  Buffer<T> values(map.owned());
  std::copy_n(segment, values.size(), values.data());
  Buffer<T> whole(map.comm().is_root() ? map.global_size() : 0);
  Router(map.comm(), Buffer<int>(values.size(), 0)).route(values);
  for (std::int64_t i = 0; i < whole.size(); ++i) whole[i] = values[map.partition().to_global(i)];
  return whole;
}

/// The same on every rank, in the global numbering.
template <class T>
Buffer<T> gather_to_all(const IndexMap& map, const T* segment) {
  const Communicator& comm = map.comm();
  Buffer<T> whole;
  Messages messages(comm);
  comm.together([&] { whole = Buffer<T>(map.global_size()); });
  for (int rank = 0; rank < comm.size(); ++rank) {
    messages.receive(rank, whole.data() + map.partition().begin(rank), map.partition().size(rank));
    messages.send(rank, segment, map.owned());
  }
  messages.wait();
  return whole;
}

}  // namespace treadle::detail
