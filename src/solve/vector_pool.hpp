#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <utility>

#include <treadle/core/buffer.hpp>

namespace treadle::detail {

/// Keeps a few work vectors between solves, because touching fresh pages costs as much as several
/// iterations. Any number of threads may borrow at once.
template <class T>
class VectorPool {
 public:
  /// An uninitialised vector that goes back to its pool when destroyed.
  class Loan {
   public:
    explicit Loan(VectorPool& pool) : pool_(pool), buffer_(pool.take()) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() { pool_.give_back(std::move(buffer_)); }

    T* data() { return buffer_.data(); }

   private:
    VectorPool& pool_;
    Buffer<T> buffer_;
  };

  explicit VectorPool(std::int64_t length) : length_(length) {}

 private:
  static constexpr std::size_t kMostKept = 8;

  Buffer<T> take() {
    const std::scoped_lock lock(mutex_);
    return count_ == 0 ? Buffer<T>(length_) : std::move(kept_[--count_]);
  }

  void give_back(Buffer<T> buffer) {
    const std::scoped_lock lock(mutex_);
    if (count_ < kMostKept) kept_[count_++] = std::move(buffer);
  }

  std::int64_t length_;
  std::mutex mutex_;
  std::array<Buffer<T>, kMostKept> kept_;
  std::size_t count_ = 0;
};

}  // namespace treadle::detail
