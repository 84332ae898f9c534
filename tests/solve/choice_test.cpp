// What the automatic choice picks, and when it moves on.
#include <gmock/gmock.h>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;

TEST(Choice, FollowsTheStructure) {
  const auto steps = [](const Entries<double>& a) { return steps_of(checked_report(a.csr())); };
  EXPECT_EQ(steps(diffusion<double>(60, 2)), "cg jacobi converged");
  EXPECT_EQ(steps(diffusion<double>(60, 2).add(0, 1, 4e-15)), "cg jacobi converged");
  EXPECT_EQ(steps(diffusion<double>(60, 1e-5)), "cg amg converged");
  EXPECT_EQ(steps(convection<double>(100, 2, 0.1)), "bicgstab jacobi converged");
  EXPECT_EQ(steps(convection<double>(60, 1e-3, 0.01)), "bicgstab amg converged");
  EXPECT_EQ(steps(convection<double>(150, 1, 2)), "bicgstab ilu0 converged");
  EXPECT_EQ(steps(convection<double>(10, 1, 2)), "lu none converged");
  EXPECT_EQ(steps(saddle_point<double>(10, 1, 0)), "ldlt none converged");
  EXPECT_EQ(steps(saddle_point<double>(100, 1, 0)), "fgmres schur converged");
  EXPECT_EQ(steps(saddle_point<double>(40, 1e-3, 1)), "ldlt none converged");
  EXPECT_EQ(steps(rectangular<double>(90, 40)), "qr none converged");
  EXPECT_EQ(steps(rectangular<double>(900, 400)), "lsmr jacobi converged");
}

TEST(Choice, SaysWhatItFoundAndWhy) {
  const Report report = checked_report(diffusion<double>(60, 0).csr());
  EXPECT_THAT(report.findings,
              testing::ElementsAre(HasSubstr("symmetric, with a positive diagonal"),
                                   HasSubstr("sums to zero"), HasSubstr("not unique")));
  EXPECT_THAT(report.choices.at(0).why, HasSubstr("Jacobi would need"));
  EXPECT_THAT(report.choices.at(0).detail, HasSubstr("levels in single precision, of 3600"));
}

TEST(Choice, EscalatesOnceAndThenRemembers) {
  // One row makes it indefinite, which the sums of all rows do not show.
  const Csr<double> a = diffusion<double>(60, 0.01).add(1830, 1830, -3).csr();
  const auto b = random_vector<double>(3600, 1);
  std::vector<double> x(3600);
  const Solver<double> solver(a, by_residual());
  const Report first = solver.solve(b, x);
  EXPECT_THAT(steps_of(first), testing::MatchesRegex("cg [a-z]+ indefinite, ldlt none converged"));
  EXPECT_EQ(first.iterations, first.choices.at(0).iterations + first.choices.at(1).iterations);
  EXPECT_EQ(steps_of(solver.solve(b, x)), "ldlt none converged");
  EXPECT_LE(true_residual(a, b, x), 1e-8);
}

TEST(Choice, FactorsAWaveAtOnce) {
  EXPECT_EQ(steps_of(checked_report(diffusion<double>(60, -0.7).csr())), "ldlt none converged");
}

TEST(Choice, FactorsANetworkWithTwoUnknownsANode) {
  // A random tree with some short loops, as a power grid is.
  constexpr int kNodes = 3000;
  std::mt19937 random(1);
  Entries<double> grid(2 * kNodes);
  const auto link = [&](int i, int j) {
    for (const int part : {0, kNodes}) grid.join(part + i, part + j, 1);
    for (const auto& [from, to] : {std::pair(i, j), {j, i}, {i, i}, {j, j}})
      grid.add(from, kNodes + to, from == to ? 0.05 : -0.05)
          .add(kNodes + from, to, from == to ? -0.05 : 0.05);
  };
  const auto before = [&](int i) { return i - 1 - static_cast<int>(random() % std::min(i, 30)); };
  for (int i = 1; i < kNodes; ++i) {
    link(i, before(i));
    if (i % 4 == 0) link(i, before(i));
  }
  grid.add(0, 0, 1).add(kNodes, kNodes, 1);
  EXPECT_EQ(steps_of(checked_report(grid.csr())), "lu none converged");
}

TEST(Choice, LeavesJacobiWhenItIsSlowerThanForeseen) {
  // Flipping the signs of every other unknown makes the row sums look like a large mass term.
  constexpr int kSide = 150;
  Entries<double> grid(kSide * kSide);
  for (int i = 0; i < kSide * kSide; ++i) {
    if ((i + 1) % kSide != 0) grid.join(i, i + 1, -1);
    if (i + kSide < kSide * kSide) grid.join(i, i + kSide, -1);
  }
  const Report report = checked_report(grid.add(0, 0, 1).csr());
  EXPECT_EQ(steps_of(report), "cg jacobi too-slow, cholesky none converged");
  EXPECT_LT(report.iterations, 600);
}

TEST(Choice, SkipsAndNamesWhatDoesNotFit) {
  const Csr<double> a = diffusion<double>(60, 1e-5).csr();
  const Report report = checked_report(a, {.max_memory = 200'000});
  EXPECT_EQ(steps_of(report),
            "cg amg out-of-memory, cholesky none out-of-memory, ldlt none out-of-memory, "
            "cg jacobi converged");
  EXPECT_TRUE(report.choices.at(0).skipped);
  EXPECT_THAT(report.choices.at(0).detail, HasSubstr("0.20 MB are at hand"));

  const auto [x, none] = solved(a, random_vector<double>(3600, 1), {.max_memory = 0});
  EXPECT_EQ(none.reason, Reason::out_of_memory);
  EXPECT_THAT(x, testing::Each(0));
}

TEST(Choice, FallsBackOnMinresWhereFactorsDoNotFit) {
  const Report report = checked_report(diffusion<double>(20, -0.7).csr(), {.max_memory = 50'000});
  EXPECT_THAT(steps_of(report), testing::AllOf(HasSubstr("ldlt none out-of-memory"),
                                               testing::EndsWith("minres jacobi converged")));
}

TEST(Choice, IteratesInCompressedRowsWhereNeitherFactorsNorACopyFit) {
  const Report report =
      checked_report(diffusion<double>(25, 0.01).csr(), by_residual({.max_memory = 50'000}));
  EXPECT_THAT(steps_of(report), testing::AllOf(testing::StartsWith("cholesky none out-of-memory"),
                                               testing::EndsWith("cg jacobi converged")));
}

TEST(Choice, NeverReplacesWhatIsNamed) {
  const Csr<double> a = diffusion<double>(20, -0.7).csr();
  const auto b = random_vector<double>(400, 1);
  const Report by_method = solved(a, b, {.method = Method::cg}).report;
  EXPECT_EQ(by_method.reason, Reason::indefinite);
  EXPECT_THAT(by_method.choices, testing::Each(testing::Field(&Choice::method, Method::cg)));
  EXPECT_EQ(steps_of(solved(a, b, {.preconditioner = Preconditioner::jacobi}).report),
            "cg jacobi indefinite, minres jacobi converged");
}

TEST(Choice, TwoLevelsSolveEachKindOfSaddlePoint) {
  const SolverOptions schur = by_residual({.preconditioner = Preconditioner::schur});
  EXPECT_EQ(checked_report(saddle_point<double>(40, 1, 0).csr(), schur).iterations, 1);
  EXPECT_LT(checked_report(saddle_point<double>(40, 1, 0.3).csr(), schur).iterations, 25);
  const Report stokes = checked_report(saddle_point<double>(40, 1e-3, 1).csr(), schur);
  EXPECT_THAT(stokes.choices.at(0).detail, HasSubstr("first block gets multigrid"));
  EXPECT_LT(stokes.iterations, 120);
}

}  // namespace
}  // namespace treadle::test
