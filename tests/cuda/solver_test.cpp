#include <gmock/gmock.h>

#include <cmath>

#include <treadle/cuda.hpp>

#include "cuda/device.hpp"
#include "solve/suite.hpp"

namespace treadle::test {
namespace {

class DeviceSolver : public OnDevice {
 public:
  static constexpr bool kIsDevice = true;

 protected:
  template <class T>
  Solution<T> solve(const Csr<T>& a, const std::vector<T>& b, const SolverOptions& options = {},
                    const Call<T>& call = {}) {
    const DeviceArray<T> x(call.start(a.cols()));
    Report report = cuda::Solver<T>(a.view(), options)
                        .solve(stream, DeviceArray<T>(b).span(), x.span(), call.options());
    return {fetched(x), std::move(report)};
  }

  // The emulator takes milliseconds a pass, so its systems are small.
  const int side = sized(17, 150);
};

INSTANTIATE_TYPED_TEST_SUITE_P(Device, SolverSuite, DeviceSolver, );

TEST_F(DeviceSolver, TakesJacobiForAStrongDiagonal) {
  EXPECT_EQ(steps_of(solve(diffusion<double>(3, 20).csr(), random_vector<double>(9, 1)).report),
            "cg jacobi converged");
}

TEST_F(DeviceSolver, SumsOverSeveralBlocksWithTheSameBitsOnEveryRun) {
  const Csr<double> a = diffusion<double>(2 * side, 200).csr();
  const auto b = random_vector<double>(a.rows(), 1);
  const auto first = solve(a, b);
  EXPECT_LE(true_residual(a, b, first.x), 1e-8);
  EXPECT_EQ(solve(a, b).x, first.x);
}

TEST_F(DeviceSolver, GmresTakesABasisLongerThanAKernelDoes) {
  constexpr int kRows = 36;  // a cyclic shift gains nothing until the basis is whole
  Entries<double> shift(kRows);
  for (int i = 0; i < kRows; ++i) shift.add(i, (i + 1) % kRows, 1);
  std::vector<double> b(kRows);
  b[0] = 1;
  const auto [x, report] = solve(shift.csr(), b, {.method = Method::gmres, .restart = 40});
  EXPECT_EQ(report.iterations, kRows);
  EXPECT_LE(true_residual(shift.csr(), b, x), 1e-12);
}

TEST_F(DeviceSolver, EachSolveMayUseAnotherStream) {
  const Csr<double> a = diffusion<double>(5, 20).csr();
  cuda::Solver<double> solver(a, by_residual());
  const DeviceArray<double> b(random_vector<double>(25, 1));
  const DeviceArray<double> x(25);
  EXPECT_TRUE(solver.solve(nullptr, b.span(), x.span()).converged);
  EXPECT_EQ(solver.solve(stream, b.span(), x.span(), {.x_is_guess = true}).iterations, 0);
}

}  // namespace
}  // namespace treadle::test
