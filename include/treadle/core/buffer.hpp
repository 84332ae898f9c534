#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace treadle::detail {

/// Uninitialised memory that starts on a cache line; large blocks lie on huge pages.
class Allocation {
 public:
  Allocation() = default;
  explicit Allocation(std::size_t bytes);

  void* start() const { return start_; }

 private:
  struct Free {
    void operator()(void* block) const;
  };
  std::unique_ptr<void, Free> block_;
  void* start_ = nullptr;
};

/// An array whose elements start uninitialised, so that the thread that will use a page is the
/// first to touch it.
template <class T>
  requires std::is_trivially_copyable_v<T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::int64_t size) : memory_(bytes_for(size)), size_(size) {}
  Buffer(std::int64_t size, T value) : Buffer(size) { std::fill(begin(), end(), value); }

  Buffer(const Buffer& other) : Buffer(other.size_) { std::ranges::copy(other, begin()); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() = default;

  std::int64_t size() const { return size_; }
  std::int64_t bytes() const { return size_ * std::int64_t{sizeof(T)}; }
  bool empty() const { return size_ == 0; }

  T* data() { return static_cast<T*>(memory_.start()); }
  const T* data() const { return static_cast<const T*>(memory_.start()); }
  T* begin() { return data(); }
  const T* begin() const { return data(); }
  T* end() { return data() + size_; }
  const T* end() const { return data() + size_; }
  T& operator[](std::int64_t i) { return data()[i]; }
  const T& operator[](std::int64_t i) const { return data()[i]; }

  /// Forgets the elements from `size` on. Their memory is kept.
  void truncate(std::int64_t size) { size_ = std::min(size_, size); }

 private:
  static std::size_t bytes_for(std::int64_t size) {
    if (size < 0 || size > std::numeric_limits<std::int64_t>::max() / std::int64_t{sizeof(T)}) {
      throw std::bad_array_new_length();
    }
    return static_cast<std::size_t>(size) * sizeof(T);
  }

  void swap(Buffer& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(size_, other.size_);
  }

  Allocation memory_;
  std::int64_t size_ = 0;
};

}  // namespace treadle::detail
