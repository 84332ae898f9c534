// A GPU played by the processor, so that the very kernels can be tested without one. The headers in
// include/ stand in for the toolkit's, and an ordinary compiler builds the .cu files against them.
//
// It takes every liberty that CUDA leaves. Threads and blocks run in a seeded random order. Work on
// a stream is put off until someone waits for that stream. New memory is full of NaNs, and the host
// faults if it touches it. It says nothing of speed, nor of what nvcc makes of the code.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>

namespace emulator {

struct Settings {
  unsigned seed = 1;
  /// So many take turns, and some of them are far slower than the others.
  unsigned resident_blocks = 1;
  std::size_t memory = std::size_t{1} << 30;
  /// What looking for a device gives, and which one is then current.
  cudaError_t presence = cudaSuccess;
  int device = 0;
  bool has_memory_pools = true;
  /// If not negative, so many more calls succeed before one fails.
  int calls_until_failure = -1;
};

/// A program starts with the bytes in the variable TREADLE_EMULATED_MEMORY, if that is set.
Settings& settings();

std::size_t memory_in_use();

/// Calls `thread` for each thread of the grid. Aborts at a barrier that not all can reach.
void run_grid(unsigned blocks, unsigned threads, const std::function<void()>& thread);

}  // namespace emulator
