// Method::ldlt, the inertia in a report, and what the solver does with factors in single precision.
#include <gmock/gmock.h>

#include <treadle/sparse/model_problems.hpp>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

TEST(Ldlt, CountsTheEigenvaluesOfEachSign) {
  const SolverOptions ldlt{.method = Method::ldlt};
  EXPECT_EQ(checked_report(saddle_point<double>(12, 1, 1).csr(), ldlt).inertia,
            (Inertia{288, 144, 0}));
  EXPECT_EQ(checked_report(diffusion<std::complex<float>>(9, 1).csr(), ldlt).inertia,
            (Inertia{81, 0, 0}));
  EXPECT_EQ(checked_report(diffusion<double>(9, 0).csr(), ldlt).inertia, (Inertia{80, 0, 1}));
  EXPECT_EQ(checked_report(scaled(diffusion<double>(9, 0).csr(), -1), ldlt).inertia,
            (Inertia{0, 80, 1}));
  // The solver turns the sign of such a lone row before it factors.
  Entries<double> lone(3);
  lone.add(0, 0, -5).add(1, 1, 1).join(1, 2, 1);
  EXPECT_EQ(checked_report(lone.csr(), ldlt).inertia, (Inertia{2, 1, 0}));
  EXPECT_FALSE(checked_report(convection<double>(9, 1, 3).csr(), {.method = Method::lu}).inertia);
}

TEST(Ldlt, TakesAComplexSymmetricMatrixAndNoUnsymmetricOne) {
  using C = std::complex<double>;
  const Csr<C> a = diffusion<C>(1, 0).add(0, 0, {1, 2}).csr();
  const Report report = checked_report(a);
  EXPECT_EQ(report.method, Method::ldlt);
  EXPECT_FALSE(report.inertia);
  EXPECT_THAT(refusal_of([] {
                Solver<double>(convection<double>(4, 1, 3).csr(), {.method = Method::ldlt});
              }),
              testing::HasSubstr("not symmetric, as ldlt needs"));
}

TEST(Ldlt, NamesARowOfASingularMatrix) {
  Entries<double> entries(4);
  entries.add(0, 1, 1).add(1, 0, 1).add(3, 3, 1);
  for (const Method method : {Method::ldlt, Method::lu}) {
    const Report report = solved<double>(entries.csr(), {1, 1, 1, 1}, {.method = method}).report;
    EXPECT_EQ(report.reason, Reason::singular);
    EXPECT_THAT(report.choices.back().detail, testing::HasSubstr("row 2 (counted from 0)"));
  }
}

TEST(Ldlt, FactorsInSinglePrecisionStillInvertInFull) {
  const Csr<double> a = poisson(3, 20);
  double done = 0;
  const Solver<double> solver(a, {.method = Method::ldlt},
                              {.on_factoring = [&](double share) { done = share; }});
  EXPECT_NEAR(done, 1, 1e-9);
  const std::vector<double> expected = random_vector<double>(a.rows(), 1);
  const std::vector<double> b = product(a, expected);
  std::vector<double> x(b.size());
  EXPECT_THAT(solver.solve(b, x).choices.back().detail, testing::HasSubstr("single precision"));
  EXPECT_LT(largest_difference(x, expected), 1e-12);
  solver.precondition(b, x);
  EXPECT_LT(largest_difference(x, expected), 1e-12);
}

}  // namespace
}  // namespace treadle::test
