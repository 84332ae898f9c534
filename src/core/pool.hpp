#pragma once

#include <cstdint>
#include <list>
#include <mutex>

#include <treadle/core/buffer.hpp>

namespace treadle::detail {

/// Work arrays for const calls that may run at the same time. They are kept between calls, because
/// touching fresh pages costs more than the pass that uses them.
template <class T, class Array = Buffer<T>>
class Pool {
 public:
  /// A work vector of at least `size` elements with any contents, the holder's alone while it
  /// lives.
  class WorkVector {
   public:
    WorkVector(const Pool& pool, std::int64_t size) : pool_(pool) {
      {
        const std::scoped_lock lock(pool_.mutex_);
        if (!pool_.idle_.empty()) held_.splice(held_.end(), pool_.idle_, pool_.idle_.begin());
      }
      if (held_.empty()) held_.emplace_back();
      if (held_.front().size() < size) held_.front() = Array(size);
    }
    WorkVector(WorkVector&&) noexcept = default;
    WorkVector& operator=(const WorkVector&) = delete;
    ~WorkVector() {
      const std::scoped_lock lock(pool_.mutex_);
      pool_.idle_.splice(pool_.idle_.begin(), held_);
    }

    T* data() { return held_.front().data(); }

   private:
    const Pool& pool_;
    std::list<Array> held_;  // a list, so that giving it back cannot fail
  };

  WorkVector borrow(std::int64_t size) const { return {*this, size}; }

  bool has_idle() const {
    const std::scoped_lock lock(mutex_);
    return !idle_.empty();
  }
  void add(Array array) const {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(array));
  }

  /// Of the arrays that are not in use.
  std::int64_t bytes() const {
    const std::scoped_lock lock(mutex_);
    std::int64_t total = 0;
    for (const Array& array : idle_) total += array.bytes();
    return total;
  }

  /// Frees the arrays that are not in use.
  void trim() const {
    const std::scoped_lock lock(mutex_);
    idle_.clear();
  }

 private:
  mutable std::mutex mutex_;
  mutable std::list<Array> idle_;
};

}  // namespace treadle::detail
