// These tests run twice: on a GPU, where there is one, and on the emulator.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <vector>

#include <treadle/core/error.hpp>

#include "cuda/array.hpp"

namespace treadle::test {

using treadle::cuda::DeviceArray;

/// The emulator and compute-sanitizer are slow, and get small work.
inline int sized(int small, int large) {
#ifdef TREADLE_EMULATED
  constexpr bool kIsEmulated = true;
#else
  constexpr bool kIsEmulated = false;
#endif
  return kIsEmulated || std::getenv("TREADLE_SMALL_TESTS") != nullptr ? small : large;
}

/// Gives a test a stream that waits for no other.
class OnDevice : public testing::Test {
 protected:
  void SetUp() override {
    int device = 0;
    if (const cudaError_t status = cudaGetDevice(&device); status != cudaSuccess) {
      GTEST_SKIP() << cudaGetErrorString(status);
    }
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  }

  void TearDown() override {
    if (stream == nullptr) return;
    EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
  }

  template <class T>
  std::vector<T> fetched(const DeviceArray<T>& array) const {
    std::vector<T> values(array.size());
    array.copy_to(stream, values.data());
    return values;
  }

  cudaStream_t stream = nullptr;
};

}  // namespace treadle::test
