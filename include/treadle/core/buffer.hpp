#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include <treadle/core/options.hpp>
#include <treadle/core/team.hpp>

namespace treadle {
namespace detail {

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

}  // namespace detail

/// An array in the memory that products read fastest: aligned, and on huge pages if it is large.
/// Its elements start uninitialised, so that the thread that will use a page touches it first.
template <class T>
  requires std::is_trivially_copyable_v<T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::int64_t size) : memory_(bytes_for(size)), size_(size) {}
  Buffer(std::int64_t size, T value) : Buffer(size) { std::fill(begin(), end(), value); }
  /// A copy, converted to T, whose pages are first touched by the threads.
  template <class From>
  explicit Buffer(std::span<From> values, ThreadOptions options = {}) : Buffer(std::ssize(values)) {
    const detail::Team team = detail::Team(options.threads).sized_for(size_);
    team.for_ranges(size_, kCopyGrain, [&](std::int64_t i, std::int64_t end) {
      for (T* const to = data(); i < end; ++i) to[i] = static_cast<T>(values[i]);
    });
  }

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
  static constexpr std::int64_t kCopyGrain = 1 << 16;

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

  detail::Allocation memory_;
  std::int64_t size_ = 0;
};

}  // namespace treadle
