#pragma once

#include <span>

#include <treadle/core/buffer.hpp>
#include <treadle/cuda/detail/runtime.hpp>

namespace treadle::detail::gpu {

using treadle::cuda::DeviceArray;

template <class T>
void copy(std::span<const T> from, T* to, Stream stream = cudaStreamPerThread) {
  copy_bytes(to, from.data(), from.size_bytes(), stream);
}

template <class T>
Buffer<T> on_host(std::span<const T> array, Stream stream = cudaStreamPerThread) {
  Buffer<T> copied(std::ssize(array));
  copy(array, copied.data(), stream);
  return copied;
}

}  // namespace treadle::detail::gpu
