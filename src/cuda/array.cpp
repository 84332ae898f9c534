#include "cuda/array.hpp"

#include <fmt/core.h>

namespace treadle::detail::gpu {

// Freeing fails only once the context has, which the next call on it reports.
void FreeOnDevice::operator()(void* memory) const {
  cudaFree(memory);
}

std::unique_ptr<void, FreeOnDevice> allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory = nullptr;
  const std::string doing = fmt::format("taking {:.2f} MB more", static_cast<double>(bytes) / 1e6);
  check(cudaMalloc(&memory, bytes), doing.c_str());
  return std::unique_ptr<void, FreeOnDevice>(memory);
}

void copy_bytes(void* to, const void* from, std::size_t bytes, Stream stream) {
  if (bytes == 0) return;
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying an array");
  wait_for(stream);
}

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  copy_bytes(to, from, bytes, cudaStreamPerThread);
}

}  // namespace treadle::detail::gpu
