#pragma once

#include <algorithm>
#include <functional>
#include <mutex>
#include <vector>

#include <treadle/core/buffer.hpp>

#include "direct/dense/block.hpp"

namespace treadle::detail {

/// Memory for a factor whose size is known only roughly, since pivots may be delayed. Each piece is
/// followed by kBlockPadding that may be read.
template <class T>
class Arena {
 public:
  /// One thread's way in. It takes small pieces from a slab of its own, which needs no lock.
  class Cursor {
   public:
    explicit Cursor(Arena& arena) : arena_(arena) {}

    T* take(std::int64_t size) {
      if (size > end_ - next_) {
        if (size > arena_.slab_ / kPiecesPerSlab) return arena_.take(size);
        next_ = arena_.take(arena_.slab_);
        end_ = next_ + arena_.slab_;
      }
      return std::exchange(next_, next_ + size);
    }

   private:
    Arena& arena_;
    T* next_ = nullptr;
    T* end_ = nullptr;
  };

  /// What is allocated for `expected` elements, with the waste of the slabs.
  static std::int64_t capacity_for(std::int64_t expected, int threads) {
    return expected + expected / kPiecesPerSlab + (threads + 1) * slab_for(expected);
  }

  /// Forgets all pieces, and keeps their memory. `on_growth` gets the bytes of each further block.
  void reset(std::int64_t expected, int threads, std::function<void(double)> on_growth) {
    slab_ = slab_for(expected);
    on_growth_ = std::move(on_growth);
    if (blocks_.empty()) add(capacity_for(expected, threads));
    for (Store& block : blocks_) block.used = 0;
  }

 private:
  static constexpr std::int64_t kPiecesPerSlab = 32;

  struct Store {
    Buffer<T> values;
    std::int64_t used = 0;
  };

  static std::int64_t slab_for(std::int64_t expected) {
    return std::min<std::int64_t>(expected / 64, 1 << 18);
  }

  void add(std::int64_t size) { blocks_.push_back({Buffer<T>(size + kBlockPadding)}); }

  T* take(std::int64_t size) {
    const std::scoped_lock lock(mutex_);
    auto found = std::ranges::find_if(blocks_, [=](const Store& block) {
      return block.used + size + kBlockPadding <= block.values.size();
    });
    if (found == blocks_.end()) {
      const std::int64_t more =
          std::max(size, blocks_.front().values.size() * std::ssize(blocks_) / 16);
      on_growth_(static_cast<double>(more) * sizeof(T));
      add(more);
      found = blocks_.end() - 1;
    }
    return found->values.data() + std::exchange(found->used, found->used + size);
  }

  std::mutex mutex_;
  std::vector<Store> blocks_;
  std::int64_t slab_ = 0;
  std::function<void(double)> on_growth_;
};

}  // namespace treadle::detail
