#pragma once

#include <treadle/core/buffer.hpp>

#include "comm/communicator.hpp"
#include "comm/partition.hpp"

namespace treadle::detail {

/// Sends each element of an array to its own destination, as MPI_Alltoallv would. They arrive in
/// the order of their senders, and then as they were. All calls are collective.
class Router {
 public:
  Router(const Communicator& comm, Buffer<int> destinations)
      : Router(comm, counts_of(destinations, comm.size())) {
    destinations_ = std::move(destinations);
  }

  /// Replaces the elements by those that arrive, and never holds more than two arrays.
  template <class T>
  void route(Buffer<T>& elements) const {
    elements = deliver<T>([&](const auto& send) {
      for (std::int64_t k = 0; k < elements.size(); ++k) send(destinations_[k], elements[k]);
      elements = {};
    });
  }

  /// Returns what arrives if `list(send)` calls `send(rank, element)`. It is called twice.
  template <class T, class List>
  static Buffer<T> send_listed(const Communicator& comm, const List& list) {
    std::vector<std::int64_t> counts(comm.size());
    list([&](int rank, const T&) { ++counts[rank]; });
    return Router(comm, counts).deliver<T>(list);
  }

 private:
  Router(const Communicator& comm, const std::vector<std::int64_t>& counts)
      : comm_(comm),
        leaving_(Partition::of_sizes(counts)),
        arriving_(Partition::of_sizes(comm.all_to_all(counts))) {}

  static std::vector<std::int64_t> counts_of(const Buffer<int>& destinations, int ranks) {
    std::vector<std::int64_t> counts(ranks);
    for (const int rank : destinations) ++counts[rank];
    return counts;
  }

  template <class T, class List>
  Buffer<T> deliver(const List& list) const {
    Buffer<T> sorted;
    Buffer<T> arrivals;
    Messages messages(comm_);
    comm_.together([&] {
      sorted = Buffer<T>(leaving_.total());
      std::vector<T*> next(comm_.size());
      for (int rank = 0; rank < comm_.size(); ++rank)
        next[rank] = sorted.data() + leaving_.begin(rank);
      list([&](int rank, const T& element) { *next[rank]++ = element; });
      arrivals = Buffer<T>(arriving_.total());
    });
    for (int rank = 0; rank < comm_.size(); ++rank) {
      messages.receive(rank, arrivals.data() + arriving_.begin(rank), arriving_.size(rank));
      messages.send(rank, sorted.data() + leaving_.begin(rank), leaving_.size(rank));
    }
    messages.wait();
    return arrivals;
  }

  const Communicator& comm_;
  Buffer<int> destinations_;
  Partition leaving_;
  Partition arriving_;
};

}  // namespace treadle::detail
