#include <gmock/gmock.h>

#include "cuda/solving.hpp"

namespace treadle::test::updates {
namespace {

using testing::HasSubstr;

class DeviceUpdate : public SolvingOnDevice {
 protected:
  /// Takes a solver on the device and one on the host through the matrices.
  std::vector<Report> follow(const std::vector<Csr<double>>& matrices, SolverOptions options) {
    options.rtol = 1e-6;
    cuda::Solver<double> solver(matrices.front(), options);
    Solver<double> on_host(matrices.front(), options);
    std::vector<Report> reports;
    for (const Csr<double>& a : std::span(matrices).subspan(1)) {
      solver.update(a.view());
      on_host.update(a);
      const auto b = random_vector<double>(a.rows(), 1);
      Solution<double> expected{b};
      expected.report = on_host.solve(b, expected.x);
      const Solution<double> solution = solve_by(solver, b);
      EXPECT_LE(true_residual(a, b, solution.x), 1e-6);
      expect_alike(solution, expected, 1e-4);
      reports.push_back(solution.report);
    }
    return reports;
  }
};

TEST_F(DeviceUpdate, MultigridKeepsItsSetUp) {
  const Csr<double> a = diffusion<double>(14, 0.1).csr();
  for (const Report& report : follow({a, scaled(a, 3), diffusion<double>(14, 1, 2).csr()},
                                     {.preconditioner = Preconditioner::amg})) {
    EXPECT_THAT(report.choices.back().why, HasSubstr("kept from before the update"));
  }
}

// Chebyshev refers to the stored matrix, which an update replaces.
TEST_F(DeviceUpdate, FollowsValuesAndTheLossOfSymmetry) {
  for (const Preconditioner m : {Preconditioner::jacobi, Preconditioner::chebyshev}) {
    const auto reports = follow({diffusion<double>(5, 20).csr(), diffusion<double>(5, 50, 2).csr(),
                                 convection<double>(5, 20, 1).csr()},
                                {.preconditioner = m});
    EXPECT_EQ(reports.back().method, Method::bicgstab);
  }
}

TEST_F(DeviceUpdate, ARefusedMatrixLeavesTheSolverAsItWas) {
  const Csr<double> a = diffusion<double>(3, 20).csr();
  cuda::Solver<double> solver(a);
  EXPECT_THAT(refusal_of([&] { solver.update(diffusion<double>(4, 20).csr()); }),
              HasSubstr("cannot be updated from a 16 x 16 one"));
  EXPECT_THAT(refusal_of([&] { solver.update(scaled(a, NAN)); }), HasSubstr("NaN"));
  const auto b = random_vector<double>(9, 1);
  EXPECT_LE(true_residual(a, b, solve_by(solver, b).x), 1e-12);
}

TEST_F(DeviceUpdate, AQueuedProductHasTheOldMatrixAndTheNextTheNew) {
  cuda::Matrix<double> a(Entries<double>(2).add(0, 0, 2).add(1, 1, 3).csr());
  const DeviceArray<double> x(std::vector<double>{1, 10});
  const DeviceArray<double> before(2);
  const DeviceArray<double> after(2);
  a.multiply(stream, x.span(), before.span());
  a.update(Entries<double>(2).add(0, 0, 4).add(0, 1, 5).add(1, 0, 6).csr().view());
  EXPECT_THAT(refusal_of([&] { a.update(Entries<double>(2, 3).csr()); }),
              HasSubstr("a 2 x 2 matrix cannot be updated from a 2 x 3 one"));
  a.multiply(stream, x.span(), after.span());
  EXPECT_THAT(fetched(before), testing::ElementsAre(2, 30));
  EXPECT_THAT(fetched(after), testing::ElementsAre(54, 6));
  EXPECT_EQ(a.nonzeros(), 3);
}

}  // namespace
}  // namespace treadle::test::updates
