// The emulator's memory and streams.
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cuda/emulator/emulator.hpp"

struct CUstream_st {};

namespace emulator {
namespace {

/// One range of addresses, which is open only while the device works. None is used twice until all
/// are free, and AddressSanitizer watches the gaps.
class Memory {
 public:
  std::size_t in_use() const { return in_use_; }

  bool holds(const void* address) const {
    return !std::less()(address, static_cast<const void*>(start_)) &&
           std::less()(address, static_cast<const void*>(start_ + end_));
  }

  void* take(std::size_t bytes) {
    if (in_use_ + bytes > settings().memory || end_ + bytes + 2 * kAlignment > kAddresses)
      return nullptr;
    char* const block = start_ + end_;
    const std::size_t span = (bytes / kAlignment + 2) * kAlignment;
    end_ += span;
    in_use_ += sizes_[block] = bytes;
    ASAN_POISON_MEMORY_REGION(block, span);
    ASAN_UNPOISON_MEMORY_REGION(block, bytes);
    while_open([&] { std::memset(block, 0xff, bytes); });
    return block;
  }

  void give_back(void* block) {
    ASAN_POISON_MEMORY_REGION(block, sizes_.at(block));
    in_use_ -= sizes_.extract(block).mapped();
    if (sizes_.empty()) end_ = 0;
  }

  template <class Work>
  void while_open(const Work& work) {
    const std::size_t length = end_;
    mprotect(start_, length, PROT_READ | PROT_WRITE);
    work();
    mprotect(start_, length, PROT_NONE);
  }

 private:
  static constexpr std::size_t kAddresses = std::size_t{4} << 30;
  static constexpr std::size_t kAlignment = 256;

  char* start_ = static_cast<char*>(
      mmap(nullptr, kAddresses, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  std::size_t end_ = 0;
  std::size_t in_use_ = 0;
  std::map<void*, std::size_t> sizes_;
};

struct Device {
  void finish(cudaStream_t stream) {
    memory.while_open([&] {
      for (const auto& work : std::exchange(queues[stream], {})) work();
    });
  }

  void finish_all() {
    for (const auto& [stream, queue] : queues) finish(stream);
  }

  std::mutex mutex;
  Memory memory;
  std::map<cudaStream_t, std::vector<std::function<void()>>> queues;
};

Device& the_device() {
  static Device device;
  return device;
}

/// A call of the runtime, which may be the one that is set to fail.
template <class Work>
cudaError_t call(const Work& work) {
  const std::scoped_lock lock(the_device().mutex);
  if (settings().presence != cudaSuccess) return settings().presence;
  int& countdown = settings().calls_until_failure;
  const bool fails = countdown == 0;
  if (countdown >= 0) --countdown;
  if (fails) return cudaErrorLaunchFailure;
  work(the_device());
  return cudaSuccess;
}

cudaError_t queue(cudaStream_t stream, std::function<void()> work) {
  return call([&](Device& device) { device.queues[stream].push_back(std::move(work)); });
}

/// For unlaunched.py: adds each new kernel's distance from `run_grid` to the file that
/// TREADLE_EMULATED_LAUNCHES names.
void note_launch(const void* kernel) {
  static const char* const path = std::getenv("TREADLE_EMULATED_LAUNCHES");
  static std::set<const void*> seen;
  const std::scoped_lock lock(the_device().mutex);
  if (path == nullptr || !seen.insert(kernel).second) return;
  std::ofstream(path, std::ios::app)
      << reinterpret_cast<std::intptr_t>(kernel) - reinterpret_cast<std::intptr_t>(&run_grid)
      << '\n';
}

CUstream_st stream_per_thread;

}  // namespace

Settings& settings() {
  static Settings settings = [] {
    const char* const bytes = std::getenv("TREADLE_EMULATED_MEMORY");
    return bytes != nullptr ? Settings{.memory = std::strtoull(bytes, nullptr, 10)} : Settings{};
  }();
  return settings;
}

std::size_t memory_in_use() {
  the_device().finish_all();
  return the_device().memory.in_use();
}

cudaError_t queue_kernel(const cudaLaunchConfig_t& config, const void* kernel,
                         std::function<void()> thread) {
  if (config.gridDim.x == 0) return cudaErrorInvalidValue;
  note_launch(kernel);
  return queue(config.stream, [config, thread = std::move(thread)] {
    run_grid(config.gridDim.x, config.blockDim.x, thread);
  });
}

}  // namespace emulator

using namespace emulator;

CUstream_st* const cudaStreamPerThread = &stream_per_thread;

cudaError_t cudaGetLastError() {
  return cudaSuccess;
}

const char* cudaGetErrorString(cudaError_t /*error*/) {
  return "an emulated fault";
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = 11040;  // it is asked for only where it is too old
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  return call([&](Device&) { *device = settings().device; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  return call([&](Device&) { properties->name = "an emulated GPU"; });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr /*attribute*/, int /*device*/) {
  return call([&](Device&) { *value = settings().has_memory_pools ? 1 : 0; });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return call([&](Device& device) {
    *total = settings().memory;
    *free = *total - device.memory.in_use();
  });
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  const cudaError_t status = call([&](Device& device) { *memory = device.memory.take(bytes); });
  return status == cudaSuccess && *memory == nullptr ? cudaErrorMemoryAllocation : status;
}

cudaError_t cudaFree(void* memory) {
  const std::scoped_lock lock(the_device().mutex);
  the_device().finish_all();
  the_device().memory.give_back(memory);
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned /*flags*/) {
  return call([&](Device&) { *memory = std::malloc(bytes); });
}

cudaError_t cudaFreeHost(void* memory) {
  const std::scoped_lock lock(the_device().mutex);
  the_device().finish_all();
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  return call([&](Device& device) {
    *attributes = {};
    if (device.memory.holds(address)) *attributes = {cudaMemoryTypeDevice, 0, address};
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* /*properties*/) {
  if (!settings().has_memory_pools) return cudaErrorNotSupported;
  return call([&](Device&) { *pool = nullptr; });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*attribute*/,
                                    void* /*value*/) {
  return call([](Device&) {});
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return call([&](Device&) { *stream = new CUstream_st; });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call([&](Device& device) {
    device.finish(stream);
    delete stream;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call([&](Device& device) { device.finish(stream); });
}

cudaError_t cudaMallocFromPoolAsync(void** memory, std::size_t bytes, cudaMemPool_t /*pool*/,
                                    cudaStream_t /*stream*/) {
  if (!settings().has_memory_pools) return cudaErrorNotSupported;
  return cudaMalloc(memory, bytes);
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  if (!settings().has_memory_pools) return cudaErrorNotSupported;
  const std::scoped_lock lock(the_device().mutex);
  the_device().queues[stream].emplace_back([=] { the_device().memory.give_back(memory); });
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* memory, int byte, std::size_t bytes, cudaStream_t stream) {
  return queue(stream, [=] { std::memset(memory, byte, bytes); });
}

// The host's side is ordinary memory, which CUDA reads, or writes, before it returns.
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  return call([&](Device& device) {
    if (device.memory.holds(from)) {
      device.queues[stream].emplace_back([=] { std::memcpy(to, from, bytes); });
      device.finish(stream);
    } else {
      const std::string staged(static_cast<const char*>(from), bytes);
      device.queues[stream].emplace_back([=] { staged.copy(static_cast<char*>(to), bytes); });
    }
  });
}
