// The CUDA runtime, with each of its failures as an Error that names the cause.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <span>

#include <treadle/cuda/device.hpp>

namespace treadle::detail::gpu {

using treadle::cuda::DeviceScalar;
using treadle::cuda::Stream;
using treadle::cuda::wait_for;

inline constexpr int kWarp = 32;
inline constexpr unsigned kWholeWarp = 0xffffffff;
/// Of a block, in every kernel.
inline constexpr int kThreads = 256;

/// `doing` completes "CUDA failed while".
void check(cudaError_t status, const char* doing);

/// Throws Error if there is no driver or no device.
int current_device();
std::size_t free_device_memory();
/// Throws unless `device`, which holds a matrix, is the current one.
void check_current(int device);

/// Throws unless kernels can read at `address`. A host's pointer would cost the whole context.
void check_reachable(const char* name, const void* address);

template <class T>
void check_reachable(const char* name, std::span<T> array) {
  if (!array.empty()) check_reachable(name, static_cast<const void*>(array.data()));
}

/// Memory for the work that is queued on a stream while this lives. It costs no wait, unless the
/// device has no memory pools: then its end waits for that work.
class Scratch {
 public:
  Scratch(std::size_t bytes, Stream stream);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  void* data() const { return data_; }

 private:
  void* data_ = nullptr;
  Stream stream_;
  bool is_pooled_;
};

}  // namespace treadle::detail::gpu
