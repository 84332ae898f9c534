// What no real device does on demand.
#include <gmock/gmock.h>

#include <treadle/cuda.hpp>
#include <treadle/cuda/scan.cuh>

#include "cuda/array.hpp"
#include "cuda/emulator/emulator.hpp"
#include "solve/systems.hpp"

namespace treadle::test::failures {
namespace {

using detail::gpu::DeviceArray;
using testing::HasSubstr;

class DeviceFailure : public testing::Test {
 protected:
  void TearDown() override { emulator::settings() = {}; }

  /// "accepted", or the Error of a set-up, a product and a solve.
  std::string outcome() const {
    return refusal_of([&] {
      const DeviceArray<double> x(std::vector<double>(a.cols(), 1));
      const DeviceArray<double> b(a.rows());
      cuda::Matrix<double>(a).multiply(nullptr, x.span(), b.span());
      EXPECT_TRUE(cuda::Solver<double>(a).solve(nullptr, b.span(), x.span()).converged);
    });
  }

  const Csr<double> a =
      Entries<double>(2).add(0, 0, 2).add(1, 1, 2).add(0, 1, 1).add(1, 0, 1).csr();
};

TEST_F(DeviceFailure, EachFailedCallIsAnErrorAndLeaksNothing) {
  for (int calls = 0;; ++calls) {
    emulator::settings().calls_until_failure = calls;
    const std::string message = outcome();
    ASSERT_EQ(emulator::memory_in_use(), 0) << calls;
    if (emulator::settings().calls_until_failure >= 0) break;  // there were no more calls
    ASSERT_THAT(message, HasSubstr("CUDA failed while")) << calls;
  }
}

TEST_F(DeviceFailure, TooLittleMemoryIsSaidAtAnyPoint) {
  for (emulator::settings().memory = 0; outcome() != "accepted";
       emulator::settings().memory += 16) {
    ASSERT_THAT(outcome(), HasSubstr("too little device memory"));
  }
  EXPECT_GT(emulator::settings().memory, 100);
}

TEST_F(DeviceFailure, ScansAndSkewedProductsNeedNoMemoryPools) {
  emulator::settings().has_memory_pools = false;
  constexpr int kSize = 5000;  // several tiles of either kernel
  Entries<double> long_row(2, kSize);
  for (int j = 0; j < kSize; ++j) long_row.add(1, j, 2);
  std::vector<double> product(2);
  {
    const cuda::Matrix<double> matrix(long_row.csr());
    ASSERT_THAT(matrix.format(), HasSubstr("merge-path"));
    const DeviceArray<double> x(std::vector<double>(kSize, 1));
    const DeviceArray<double> y(2);
    cuda::inclusive_scan(nullptr, x.span(), x.span());
    matrix.multiply(nullptr, x.span(), y.span());
    y.copy_to(nullptr, product.data());
  }
  EXPECT_THAT(product, testing::ElementsAre(0, kSize * (kSize + 1.0)));
  EXPECT_EQ(emulator::memory_in_use(), 0);
}

TEST_F(DeviceFailure, JacobiTakesOverWhereMultigridDoesNotFit) {
  const Csr<double> grid = diffusion<double>(12, 1e-4).csr();
  const DeviceArray<double> b(random_vector<double>(grid.rows(), 1));
  const DeviceArray<double> x(grid.rows());
  const auto steps = [&](Preconditioner m) {
    cuda::Solver<double> solver(grid, {.preconditioner = m, .rtol = 1e-6, .max_iterations = 2});
    return steps_of(solver.solve(nullptr, b.span(), x.span()));
  };
  emulator::settings().memory = 35'000;
  EXPECT_EQ(steps(Preconditioner::automatic), "cg amg out-of-memory, cg jacobi max-iterations");
  EXPECT_THAT(refusal_of([&] { steps(Preconditioner::amg); }),
              HasSubstr("too little device memory"));
}

TEST_F(DeviceFailure, AnUpdateThatFailsCanBeRepeated) {
  cuda::Solver<double> solver(a, by_residual());
  const DeviceArray<double> b(std::vector<double>{6, 6});
  const DeviceArray<double> x(2);
  for (int calls = 0;; ++calls) {
    emulator::settings().calls_until_failure = calls;
    const std::string message = refusal_of([&] { solver.update(scaled(a, 2)); });
    if (std::exchange(emulator::settings().calls_until_failure, -1) >= 0) break;
    ASSERT_THAT(message, HasSubstr("CUDA failed while")) << calls;
  }
  std::vector<double> found(2);
  solver.solve(nullptr, b.span(), x.span());
  x.copy_to(nullptr, found.data());
  EXPECT_THAT(found, testing::Each(testing::DoubleNear(1, 1e-8)));
}

TEST_F(DeviceFailure, NamesAnAbsentDeviceAndAnOldDriver) {
  emulator::settings().presence = cudaErrorNoDevice;
  EXPECT_THAT(outcome(), HasSubstr("no CUDA device was found"));
  emulator::settings().presence = cudaErrorInsufficientDriver;
  EXPECT_THAT(outcome(), HasSubstr("runs CUDA 11.4, but this build needs 13.0"));
}

TEST_F(DeviceFailure, RefusesTheHostsMemoryAndAnotherDevice) {
  const cuda::Matrix<double> matrix(a);
  const DeviceArray<double> x(2);
  const DeviceArray<double> y(2);
  std::vector<double> on_host(2);
  EXPECT_THAT(refusal_of([&] { matrix.multiply(nullptr, x.span(), on_host); }),
              HasSubstr("y is not in memory that the device can reach"));
  EXPECT_THAT(refusal_of([&] { cuda::Solver<double>(a).solve(nullptr, on_host, x.span()); }),
              HasSubstr("b is not in memory"));
  emulator::settings().device = 1;
  EXPECT_THAT(refusal_of([&] { matrix.multiply(nullptr, x.span(), y.span()); }),
              HasSubstr("on device 0, but device 1 is current"));
}

}  // namespace
}  // namespace treadle::test::failures
