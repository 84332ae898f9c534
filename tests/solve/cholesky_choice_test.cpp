// Cholesky as a method of Solver.
#include <gmock/gmock.h>

#include <treadle/sparse/model_problems.hpp>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;

constexpr SolverOptions kByCholesky{.method = Method::cholesky};

/// The square of a Laplacian, as for a thin plate, plus `shift`.
Csr<double> plate(int side, double shift = 0) {
  const Csr<double> a = poisson(2, side);
  Entries<double> entries(side * side);
  for (int i = 0; i < a.rows(); ++i) {
    entries.add(i, i, shift);
    for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
      for (auto l = a.offsets()[i]; l < a.offsets()[i + 1]; ++l) {
        entries.add(a.columns()[k], a.columns()[l], a.values()[k] * a.values()[l]);
      }
    }
  }
  return entries.csr();
}

TEST(CholeskyChoice, SolvesInOneStepWhenNamed) {
  EXPECT_EQ(
      checked_report(diffusion<float>(30, 0.1).csr(), by_residual(kByCholesky, 1e-4)).iterations,
      1);
  const Report report = checked_report(diffusion<std::complex<double>>(30, 0.1).csr(), kByCholesky);
  EXPECT_EQ(steps_of(report), "cholesky none converged");
  EXPECT_THAT(report.choices.at(0).detail,
              testing::ContainsRegex("[0-9]+ entries.*operations.*MB"));
}

TEST(CholeskyChoice, IsMadeForAPlateOfEitherSign) {
  for (const double sign : {1, -1}) {
    EXPECT_EQ(steps_of(checked_report(scaled(plate(40), sign))), "cholesky none converged");
  }
}

TEST(CholeskyChoice, IsMadeForDiffusionOnlyIfManySolvesRepayIt) {
  const Csr<double> a = diffusion<double>(60, 1e-5).csr();
  EXPECT_EQ(steps_of(checked_report(a)), "cg amg converged");
  EXPECT_EQ(steps_of(checked_report(a, {.expected_solves = 100})), "cholesky none converged");
  EXPECT_THAT(refusal_of([&] { return Solver<double>(a, {.expected_solves = 0}); }),
              HasSubstr("expected_solves must be at least 1"));
}

TEST(CholeskyChoice, GivesWayWhereTheMatrixIsNotDefinite) {
  const Report report = checked_report(plate(30, -0.01));
  EXPECT_EQ(steps_of(report), "cholesky none indefinite, ldlt none converged");
  EXPECT_THAT(report.choices.at(0).detail, HasSubstr("not positive definite: the pivot of row"));
}

TEST(CholeskyChoice, RefusesWhatItCannotFactorWhenNamed) {
  const auto refusal = [](const Csr<double>& a, const SolverOptions& options = kByCholesky) {
    return refusal_of([&] { return Solver<double>(a, options); });
  };
  EXPECT_THROW(Solver<double>(plate(9, -0.3), kByCholesky), NotPositiveDefinite);
  EXPECT_THAT(refusal(scaled(plate(9), -1.0)), HasSubstr("diagonal entry of row 0 "));
  EXPECT_THAT(refusal(Entries<double>(2).add(0, 0, 4).add(0, 1, 1).add(1, 1, 3).csr()),
              HasSubstr("not symmetric"));
  EXPECT_THAT(refusal(rectangular<double>(5, 3).csr()), HasSubstr("needs a square matrix"));
  EXPECT_THAT(refusal(plate(9), {.method = Method::cholesky, .max_memory = 1000}),
              HasSubstr("the factor does not fit"));
  EXPECT_THAT(
      refusal(plate(9), {.method = Method::cholesky, .preconditioner = Preconditioner::ic0}),
      HasSubstr("takes no preconditioner"));
}

TEST(CholeskyChoice, KeepsItsAnalysisThroughUpdates) {
  Solver<double> solver(plate(12), kByCholesky);
  const auto b = random_vector<double>(144, 1);
  std::vector<double> x(144);
  solver.update(plate(12, 5));
  EXPECT_THAT(solver.solve(b, x).choices.at(0).why, HasSubstr("kept"));
  EXPECT_LT(true_residual(plate(12, 5), b, x), 1e-14);

  const std::vector<double> before = x;
  EXPECT_THROW(solver.update(plate(12, -0.3)), NotPositiveDefinite);
  EXPECT_THROW(solver.solve(b, x), NotPositiveDefinite);
  EXPECT_EQ(x, before);
  solver.update(diffusion<double>(12, 0.01).csr());
  EXPECT_THROW(solver.update(diffusion<double>(12, 0).csr()), NotPositiveDefinite);
  EXPECT_THROW(solver.solve(b, x), NotPositiveDefinite);

  const Csr<double> other = diffusion<double>(12, 1).csr();
  solver.update(other);
  EXPECT_EQ(solver.solve(b, x).iterations, 2);  // the second shows that the first was right
  EXPECT_LT(true_residual(other, b, x), 1e-14);
}

TEST(CholeskyChoice, EndsMultigridOnASingularLevelToo) {
  const SolverOptions multigrid = by_residual({.preconditioner = Preconditioner::amg});
  for (const double shift : {0.0, 0.1}) {
    EXPECT_LE(checked_report(diffusion<double>(10, shift).csr(), multigrid).iterations, 2);
  }
}

}  // namespace
}  // namespace treadle::test
