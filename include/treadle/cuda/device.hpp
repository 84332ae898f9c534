// The current device and arrays on it, for a program that makes no CUDA call of its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <treadle/cuda/stream.hpp>

namespace treadle::detail::gpu {

struct FreeOnDevice {
  void operator()(void* memory) const;
};

std::unique_ptr<void, FreeOnDevice> allocate(std::size_t bytes);

/// Between host and device, after the work on the stream, or else on this thread's own. It is over
/// on return.
void copy_bytes(void* to, const void* from, std::size_t bytes, treadle::cuda::Stream stream);
void copy_bytes(void* to, const void* from, std::size_t bytes);

}  // namespace treadle::detail::gpu

namespace treadle::cuda {

/// Opens the device, and so throws Error if it cannot be used.
std::string device_name();

/// Returns when the work on the stream is over, and throws Error if that has failed.
void wait_for(Stream stream);

/// An array in the memory of the current device.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  /// With any contents.
  explicit DeviceArray(std::int64_t size)
      : memory_(detail::gpu::allocate(size * sizeof(T))), size_(size) {}
  explicit DeviceArray(std::span<const T> values) : DeviceArray(std::ssize(values)) {
    detail::gpu::copy_bytes(data(), values.data(), bytes());
  }

  std::int64_t size() const { return size_; }
  std::int64_t bytes() const { return size_ * std::int64_t{sizeof(T)}; }
  T* data() const { return static_cast<T*>(memory_.get()); }
  std::span<T> span() const { return {data(), static_cast<std::size_t>(size_)}; }

  /// Follows the work on the stream, and returns when all `size()` values are at `host`.
  void copy_to(Stream stream, T* host) const {
    detail::gpu::copy_bytes(host, data(), bytes(), stream);
  }

 private:
  std::unique_ptr<void, detail::gpu::FreeOnDevice> memory_;
  std::int64_t size_ = 0;
};

}  // namespace treadle::cuda
