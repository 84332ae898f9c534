#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "comm/halo.hpp"

namespace treadle::detail {

/// The indices of a vector that a rank works with. In its *local* numbering those that it owns come
/// first, and then the ghosts, which others own. Copies are cheap, and share one halo.
class IndexMap {
 public:
  /// 0 to `size` - 1, in one process.
  explicit IndexMap(std::int64_t size = 0) : owned_(size) {}
  /// With no ghosts.
  IndexMap(Communicator comm, Partition partition);

  /// The same owned indices with these ghosts, which rise. Collective, since it plans the halo.
  IndexMap with_ghosts(std::vector<std::int64_t> ghosts) const;
  IndexMap without_ghosts() const { return is_whole() ? *this : IndexMap(comm_, partition()); }

  /// Collective. Of another vector on the same ranks, of which this one owns so many indices.
  IndexMap resized(std::int64_t owned) const;

  const Communicator& comm() const { return comm_; }
  bool is_whole() const { return comm_.size() == 1; }
  /// These two need a map that was made from a partition.
  const Partition& partition() const { return shared_->partition; }
  const Halo& halo() const { return shared_->halo; }

  std::int64_t owned() const { return owned_; }
  std::span<const std::int64_t> ghosts() const {
    return shared_ ? shared_->ghosts : std::span<const std::int64_t>();
  }
  std::int64_t size() const { return owned_ + std::ssize(ghosts()); }
  std::int64_t global_size() const { return shared_ ? partition().total() : owned_; }
  /// The first global index that this rank owns.
  std::int64_t first() const { return first_; }
  bool owns(std::int64_t global) const { return first_ <= global && global < first_ + owned_; }

  std::int64_t to_global(std::int64_t local) const {
    return local < owned_ ? first_ + local : ghosts()[local - owned_];
  }
  std::int64_t to_natural(std::int64_t local) const {
    return shared_ ? partition().to_natural(to_global(local)) : local;
  }
  /// `global` must be owned or a ghost.
  std::int32_t to_local(std::int64_t global) const;

  // These are collective, for arrays of `size()` values.

  /// Sets the ghosts to their owners' values.
  template <class U>
  void update_ghosts(U* values) const {
    if (is_whole()) return;
    HaloExchange<U> exchange(comm_, halo());
    exchange.start_forward(values, values + owned_);
    exchange.finish_forward();
  }

  /// Combines the ghosts into their owners' values.
  template <class U, class Combine>
  void accumulate_ghosts(U* values, const Combine& combine) const {
    if (is_whole()) return;
    HaloExchange<U> exchange(comm_, halo());
    exchange.start_reverse(values + owned_);
    exchange.finish_reverse(values, combine);
  }

  /// The owned values followed by the ghosts, which is a copy in `held` on several ranks.
  template <class U>
  const U* ghosted(const U* values, Buffer<U>& held) const {
    if (is_whole()) return values;
    held = Buffer<U>(size());
    std::copy_n(values, owned_, held.data());
    update_ghosts(held.data());
    return held.data();
  }

  /// Collective. The map of the indices that their owners keep, with each rank's `kept` in rising
  /// order. Calls `renumber(local, to)` for each ghost that remains.
  IndexMap subset(std::span<const std::int32_t> kept,
                  const std::function<void(std::int64_t, std::int32_t)>& renumber) const;

 private:
  struct Shared {
    Partition partition;
    std::vector<std::int64_t> ghosts;
    Halo halo;
  };

  Communicator comm_;
  std::shared_ptr<const Shared> shared_;
  std::int64_t first_ = 0;
  std::int64_t owned_;
};

}  // namespace treadle::detail
