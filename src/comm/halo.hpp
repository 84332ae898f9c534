// The exchange of ghost values between ranks, like PETSc's VecScatter.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <treadle/core/buffer.hpp>

#include "comm/communicator.hpp"
#include "comm/partition.hpp"

namespace treadle::detail {

/// Who sends what to whom, for values of any type.
struct Halo {
  /// A range of values that go to another rank or come from it.
  struct Neighbour {
    int rank;
    std::int64_t begin;
    std::int64_t count;
  };

  /// Collective. `ghosts` are global indices that other ranks own, and rise.
  static Halo plan(const Communicator& comm, const Partition& partition,
                   std::span<const std::int64_t> ghosts);

  std::vector<Neighbour> owners;  ///< of the ghosts
  std::vector<Neighbour> users;   ///< of `shared`
  Buffer<std::int32_t> shared;    ///< this rank's indices that are ghosts elsewhere, by user
};

/// Runs a halo, which it borrows, as start, local work, finish.
template <class T>
class HaloExchange {
 public:
  /// Collective.
  HaloExchange(const Communicator& comm, const Halo& halo) : halo_(halo), messages_(comm) {
    comm.together([&] { packed_ = Buffer<T>(halo.shared.size()); });
  }

  /// Sets the ghosts to their owners' values.
  void start_forward(const T* owned, T* ghosts) {
    for (const auto& [rank, begin, count] : halo_.owners)
      messages_.receive(rank, ghosts + begin, count);
    for (const auto& [rank, begin, count] : halo_.users) {
      for (auto i = begin; i < begin + count; ++i) packed_[i] = owned[halo_.shared[i]];
      messages_.send(rank, &packed_[begin], count);
    }
  }
  void finish_forward() { messages_.wait(); }

  /// Combines the ghosts into their owners' values, in a fixed order.
  void start_reverse(const T* ghosts) {
    for (const auto& [rank, begin, count] : halo_.users)
      messages_.receive(rank, &packed_[begin], count);
    for (const auto& [rank, begin, count] : halo_.owners)
      messages_.send(rank, ghosts + begin, count);
  }
  template <class Combine>
  void finish_reverse(T* owned, const Combine& combine) {
    messages_.wait();
    for (std::int64_t i = 0; i < packed_.size(); ++i) {
      owned[halo_.shared[i]] = combine(owned[halo_.shared[i]], packed_[i]);
    }
  }

 private:
  const Halo& halo_;
  Messages messages_;
  Buffer<T> packed_;
};

}  // namespace treadle::detail
