// A tolerance that one call names.
#include <gmock/gmock.h>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

TEST(ToleranceOfACall, ReplacesTheSolversOwnForThatCall) {
  const Csr<double> a = diffusion<double>(30, 0.01).csr();
  const std::vector<double> b = random_vector<double>(900, 1);
  std::vector<double> x(900);
  for (const std::optional<double> own : {std::optional<double>(), std::optional(1e-6)}) {
    const Solver<double> solver(a, {.preconditioner = Preconditioner::jacobi, .rtol = own});
    const Report usual = solver.solve(b, x);
    for (const double rtol : {1e-2, 1e-11}) {
      const Report report = solver.solve(b, x, {.rtol = rtol});
      EXPECT_TRUE(report.converged) << report.message;
      EXPECT_THAT(true_residual(a, b, x),
                  testing::AllOf(testing::Le(rtol), testing::Gt(rtol / 100)));
      EXPECT_FALSE(report.error_estimate);
    }
    EXPECT_EQ(solver.solve(b, x, {.atol = 1e6}).iterations, 0);
    EXPECT_EQ(solver.solve(b, x).history, usual.history);
    EXPECT_THAT(refusal_of([&] { solver.solve(b, x, {.rtol = NAN}); }), testing::HasSubstr("rtol"));
  }
}

TEST(ToleranceOfACall, SuitsSetUpsThatWereMadeForAnAccurateSolve) {
  for (const Csr<double>& a :
       {diffusion<double>(9, 0).csr(), convection<double>(9, 1, 3).csr(),
        rectangular<double>(60, 20).csr(), rectangular<double>(20, 60).csr()}) {
    const std::vector<double> b = product(a, random_vector<double>(a.cols(), 1));
    std::vector<double> x(a.cols());
    const Report report = Solver<double>(a).solve(b, x, {.rtol = 1e-10});
    EXPECT_TRUE(report.converged) << report.message;
    EXPECT_LT(true_residual(a, b, x), 1e-9);
  }
}

}  // namespace
}  // namespace treadle::test
