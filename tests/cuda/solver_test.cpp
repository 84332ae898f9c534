#include <gmock/gmock.h>

#include <cmath>

#include <treadle/cuda.hpp>

#include "cuda/device.hpp"
#include "solve/hard_systems.hpp"

namespace treadle::test::solves {
namespace {

using testing::HasSubstr;

class DeviceSolver : public OnDevice {
 protected:
  template <class T>
  Solution<T> solve(const Csr<T>& a, const std::vector<T>& b, const SolverOptions& options = {}) {
    const DeviceArray<T> x(std::vector<T>(a.cols(), NAN));
    Report report = cuda::Solver<T>(a, options).solve(stream, DeviceArray<T>(b).span(), x.span());
    return {fetched(x), std::move(report)};
  }

  template <class T>
  Report check(const Csr<T>& a, const SolverOptions& options = {}) {
    const auto b = product(a, random_vector<T>(a.cols(), 11));
    const auto [x, report] = solve(a, b, options);
    const double residual = true_residual(a, b, x);
    EXPECT_TRUE(report.converged) << steps_of(report) << ": " << report.message;
    EXPECT_LE(residual, options.rtol.value_or(detail::kIsSingle<T> ? 1e-4 : 1e-8));
    EXPECT_NEAR(report.residual, residual, 1e-3 * residual + 1e-15);
    return report;
  }

  // The emulator takes milliseconds a pass, so its systems are small and easy.
  const int side = sized(17, 150);
};

TEST_F(DeviceSolver, EachMethodSolves) {
  using enum Method;
  for (const Method method : {cg, pipelined_cg, minres}) {
    EXPECT_EQ(check(diffusion<double>(side, 20).csr(), {.method = method}).method, method);
  }
  for (const Method method : {bicgstab, gmres, fgmres}) {
    EXPECT_EQ(check(convection<double>(side, 20, 1).csr(), {.method = method}).method, method);
  }
}

TEST_F(DeviceSolver, XIsAccurateWithNoToleranceNamed) {
  for (const auto& system : {weak_link<double>(3, 30), unlike_fields<double>(4, 100)}) {
    const auto [x, report] = solve(system.a, system.b);
    EXPECT_LE(report.error_estimate.value_or(1), 1e-9) << report.message;
    EXPECT_LE(relative_error(x, system.x), 1e-9);
  }
}

TEST_F(DeviceSolver, ChebyshevSavesIterations) {
  const Csr<double> a = diffusion<double>(side, 2).csr();
  const Report jacobi = check(a);
  EXPECT_EQ(steps_of(jacobi), "cg jacobi converged");
  EXPECT_LT(3 * check(a, {.preconditioner = Preconditioner::chebyshev}).iterations,
            2 * jacobi.iterations);
}

TEST_F(DeviceSolver, SolvesInSinglePrecision) {
  check(diffusion<float>(side, 20).csr(), {.preconditioner = Preconditioner::none});
  check(convection<float>(side, 20, 1).csr(), {.preconditioner = Preconditioner::none});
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

TEST_F(DeviceSolver, MovesOnFromAnIndefiniteMatrix) {
  Entries<double> entries(2);
  entries.add(0, 0, 1).add(1, 1, 1).add(0, 1, 3).add(1, 0, 3);
  EXPECT_EQ(steps_of(solve(entries.csr(), {1, -2}).report),
            "cg jacobi indefinite, minres jacobi converged");
}

TEST_F(DeviceSolver, EliminatesBoundaryRows) {
  Entries<double> rod(40);
  rod.add(0, 0, 2).add(39, 39, 1);
  for (int i = 1; i < 39; ++i) rod.add(i, i - 1, -1).add(i, i, 6).add(i, i + 1, -1);
  EXPECT_EQ(check(rod.csr()).method, Method::cg);
}

TEST_F(DeviceSolver, HugeRowsHideNoOthers) {
  Csr<double> a = convection<double>(6, 20, 1).csr();
  for (double& value : a.values().first(a.offsets()[1])) value *= 1e14;
  const auto wanted = random_vector<double>(a.cols(), 1);
  const auto [x, report] = solve(a, product(a, wanted));
  EXPECT_TRUE(report.converged);
  EXPECT_LT(largest_difference(x, wanted), 1e-5);
}

TEST_F(DeviceSolver, SaysWhyItDidNotSolve) {
  const auto b = random_vector<double>(9, 1);
  EXPECT_EQ(solve(diffusion<double>(3, 0).csr(), b).report.reason, Reason::singular);
  const Csr<double> a = diffusion<double>(3, 20).csr();
  EXPECT_EQ(solve(a, b, {.max_iterations = 2}).report.reason, Reason::max_iterations);
  EXPECT_EQ(solve(a, b, {.max_memory = 10}).report.reason, Reason::out_of_memory);
  const Report rounded = solve(a, b, {.rtol = 1e-30}).report;
  EXPECT_EQ(rounded.reason, Reason::stagnation);
  EXPECT_LT(rounded.backward_error.value_or(1), 1e-15);
}

TEST_F(DeviceSolver, TakesAGuessAndCanBeStopped) {
  const Csr<double> a = diffusion<double>(5, 20).csr();
  cuda::Solver<double> solver(a.view(), by_residual());
  const DeviceArray<double> b(random_vector<double>(25, 1));
  const DeviceArray<double> x(25);
  const auto twice = [](const SolveProgress& now) { return now.iterations < 2; };
  EXPECT_EQ(solver.solve(stream, b.span(), x.span(), {.progress = twice}).reason, Reason::stopped);
  EXPECT_TRUE(solver.solve(nullptr, b.span(), x.span(), {.x_is_guess = true}).converged);
  EXPECT_EQ(solver.solve(stream, b.span(), x.span(), {.x_is_guess = true}).iterations, 0);
}

TEST_F(DeviceSolver, ZeroSolvesAZeroOrEmptyRightHandSide) {
  EXPECT_EQ(solve(diffusion<double>(2, 1).csr(), {0, 0, 0, 0}).x, std::vector<double>(4));
  EXPECT_TRUE(solve(Csr<double>(), {}).report.converged);
}

TEST_F(DeviceSolver, RefusesWhatItCannotRun) {
  const Csr<double> a = diffusion<double>(2, 1).csr();
  const auto refusal = [&](const Csr<double>& matrix, const SolverOptions& options) {
    return refusal_of([&] { solve(matrix, {1, 2, NAN, 4}, options); });
  };
  EXPECT_THAT(refusal(a, {.method = Method::lu}), HasSubstr("lu does not run on a GPU"));
  EXPECT_THAT(refusal(a, {.preconditioner = Preconditioner::amg}), HasSubstr("amg does not run"));
  EXPECT_THAT(refusal(rectangular<double>(4, 3).csr(), {}), HasSubstr("only square"));
  EXPECT_THAT(refusal(convection<double>(2, 1, 1).csr(), {.method = Method::cg}),
              HasSubstr("symmetric"));
  EXPECT_THAT(refusal(a, {}), HasSubstr("row 3"));
}

}  // namespace
}  // namespace treadle::test::solves
