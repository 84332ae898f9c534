// Must not compile: the operation reaches host code through a constexpr function.
#include <treadle/cuda/scan.cuh>

int on_host(int a, int b);

constexpr int through(int a, int b) {
  return a == 0 ? b : on_host(a, b);
}

struct Operation {
  __device__ int operator()(int a, int b) const { return through(a, b); }
};

void scan(std::span<int> values) {
  treadle::cuda::inclusive_scan(nullptr, values, values, Operation{});
}
