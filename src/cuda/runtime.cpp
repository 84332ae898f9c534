#include <treadle/cuda/detail/runtime.hpp>

#include <fmt/core.h>

#include <cstdint>
#include <map>
#include <mutex>

#include <treadle/core/error.hpp>

namespace treadle::detail::gpu {
namespace {

// Left to itself, a pool gives all memory back at each wait, and takes long to get it again.
constexpr std::uint64_t kScratchKept = 32 << 20;

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::string driver_fault() {
  int version = 0;
  if (cudaDriverGetVersion(&version) != cudaSuccess || version == 0) {
    return "no NVIDIA driver was found, so CUDA cannot run on this machine";
  }
  return fmt::format("the NVIDIA driver runs CUDA {}, but this build needs {}",
                     version_text(version), version_text(CUDART_VERSION));
}

std::string cause_of(cudaError_t status, const char* doing) {
  switch (status) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      return driver_fault();
    case cudaErrorNoDevice:
      return "no CUDA device was found; check nvidia-smi and CUDA_VISIBLE_DEVICES";
    case cudaErrorMemoryAllocation:
      return fmt::format("there is too little device memory for {}", doing);
    case cudaErrorNoKernelImageForDevice:
      return "this build has no code for the device; add it to CMAKE_CUDA_ARCHITECTURES";
    default:
      return fmt::format("CUDA failed while {}: {}", doing, cudaGetErrorString(status));
  }
}

/// Some virtual GPUs and drivers have none.
bool has_memory_pools(int device) {
  int supported = 0;
  check(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, device),
        "asking for memory pools");
  return supported != 0;
}

/// Treadle's own, so that the caller's keeps its settings.
cudaMemPool_t scratch_pool(int device) {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  const std::scoped_lock lock(mutex);
  if (const auto found = pools.find(device); found != pools.end()) return found->second;
  const cudaMemPoolProps place{.allocType = cudaMemAllocationTypePinned,
                               .location = {.type = cudaMemLocationTypeDevice, .id = device}};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &place), "making a memory pool");
  std::uint64_t kept = kScratchKept;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
        "making a memory pool");
  return pools[device] = pool;
}

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // forgets it, or the caller's next check would find it again
  throw Error(cause_of(status, doing));
}

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "looking for a device");
  return device;
}

std::size_t free_device_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "opening the device");
  return free;
}

void check_current(int device) {
  const int current = current_device();
  if (current == device) return;
  throw Error(fmt::format("the matrix is on device {}, but device {} is current", device, current));
}

void check_reachable(const char* name, const void* address) {
  cudaPointerAttributes found{};
  check(cudaPointerGetAttributes(&found, address), "looking at an array");
  // A thread that has not yet run anything has no context, for which there could be a pointer.
  const bool is_own = found.type == cudaMemoryTypeDevice && found.device == current_device();
  if (!is_own && found.devicePointer != address) {
    throw Error(fmt::format("{} is not in memory that the device can reach", name));
  }
}

Scratch::Scratch(std::size_t bytes, Stream stream)
    : stream_(stream), is_pooled_(has_memory_pools(current_device())) {
  check(is_pooled_ ? cudaMallocFromPoolAsync(&data_, bytes, scratch_pool(current_device()), stream)
                   : cudaMalloc(&data_, bytes),
        "taking work space");
}

// Freeing fails only once the context has, which the next call on it reports.
Scratch::~Scratch() {
  if (is_pooled_) {
    cudaFreeAsync(data_, stream_);
  } else {
    cudaFree(data_);  // which waits for the device
  }
}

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

namespace treadle::cuda {

std::string device_name() {
  using namespace detail::gpu;
  free_device_memory();  // opens it
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, current_device()), "asking for the device's name");
  return properties.name;
}

void wait_for(Stream stream) {
  detail::gpu::check(cudaStreamSynchronize(stream), "running its kernels");
}

}  // namespace treadle::cuda
