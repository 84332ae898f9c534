// The part of CUDA C++ that Treadle's kernels use, for the emulator (see emulator.hpp).
#pragma once

#include <cuda_runtime_api.h>

#include <bit>
#include <cstring>
#include <functional>

#define __host__
#define __device__
#define __global__
#define __grid_constant__
#define __launch_bounds__(threads)
// Each resident block has a thread of the host to itself.
#define __shared__ static thread_local

struct dim3 {
  explicit constexpr dim3(unsigned size = 0) : x(size) {}
  unsigned x;
};

inline thread_local dim3 threadIdx;
inline thread_local dim3 blockIdx;
inline thread_local dim3 gridDim;

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  cudaStream_t stream;
};

namespace emulator {

cudaError_t queue_kernel(const cudaLaunchConfig_t& config, const void* kernel,
                         std::function<void()> thread);

// For the threads of a kernel.
void wait_for_block();
void wait_for_warp();
void give_way();
/// Waits until each lane of the warp has shown a value, and returns where those are.
const void* const* show_to_warp(const void* value);

/// Returns `use(of_lane)`, where `of_lane(l)` is lane l's `own`.
template <class T, class Use>
auto across_warp(const T& own, const Use& use) {
  const void* const* const shown = show_to_warp(&own);
  const auto result = use([&](unsigned lane) { return *static_cast<const T*>(shown[lane]); });
  wait_for_warp();
  return result;
}

/// For what CUDA leaves undefined. As a number it is a NaN, or -1.
template <class T>
void spoil(T& value) {
  std::memset(static_cast<void*>(&value), 0xff, sizeof(T));
}

}  // namespace emulator

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  return emulator::queue_kernel(*config, reinterpret_cast<const void*>(kernel),
                                [=] { kernel(arguments...); });
}

inline void __syncthreads() {
  emulator::wait_for_block();
}

inline void __syncwarp() {
  emulator::wait_for_warp();
}

inline void __nanosleep(unsigned /*nanoseconds*/) {
  emulator::give_way();
}

inline unsigned __ballot_sync(unsigned /*lanes*/, bool vote) {
  return emulator::across_warp(vote, [](const auto& of_lane) {
    unsigned votes = 0;
    for (unsigned lane = 0; lane < 32; ++lane) votes |= (of_lane(lane) ? 1U : 0U) << lane;
    return votes;
  });
}

inline int __ffs(int bits) {
  return bits == 0 ? 0 : std::countr_zero(static_cast<unsigned>(bits)) + 1;
}

inline unsigned atomicAdd(unsigned* counter, unsigned amount) {
  return (*counter += amount) - amount;
}

template <class T>
T __ldg(const T* address) {
  return *address;
}

template <class T>
T __ldcs(const T* address) {
  return *address;
}
