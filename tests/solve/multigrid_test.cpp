#include <gmock/gmock.h>

#include <treadle/sparse/model_problems.hpp>

#include "solve/threaded.hpp"

namespace treadle::test {
namespace {

constexpr SolverOptions kMultigrid = by_residual({.preconditioner = Preconditioner::amg});

TEST(Multigrid, IterationsHardlyGrowWithTheMesh) {
  EXPECT_LE(checked_report(poisson(2, 30), kMultigrid).iterations, 11);
  EXPECT_LE(checked_report(poisson(2, 150), kMultigrid).iterations, 12);
  EXPECT_LE(checked_report(poisson(3, 40), kMultigrid).iterations, 18);
}

TEST(Multigrid, ALargeHierarchyHasTheSameBitsOnAnyNumberOfThreads) {
  const Csr<double> a = diffusion<double>(370, 1e-4).csr();
  const auto b = random_vector<double>(a.rows(), 1);
  same_bits_on_any_team([&](int threads) {
    return solved_on(threads, a, b, {.preconditioner = Preconditioner::amg, .max_iterations = 1}).x;
  });
}

TEST(Multigrid, ADiagonalMatrixHasOneLevel) {
  Entries<double> entries(20000);
  for (int i = 0; i < 20000; ++i) entries.add(i, i, 1 + i % 5);
  EXPECT_THAT(checked_report(entries.csr(), kMultigrid).choices.at(0).detail,
              testing::HasSubstr("one level"));
}

TEST(Multigrid, KeepsDoublePrecisionForHugeContrasts) {
  Entries<double> entries = diffusion<double>(40, 1e-3);
  for (int i = 0; i < 1600; i += 7) entries.join(i, i + 1, 1e7);
  const Report report = checked_report(entries.csr(), kMultigrid);
  EXPECT_THAT(report.choices.at(0).detail, testing::HasSubstr("double precision"));
  EXPECT_LT(report.iterations, 20);
}

TEST(Multigrid, SliversCostFewIterations) {
  Entries<double> entries = diffusion<double>(100, 1e-3);
  for (int i = 1; i < 9900; i += 251) {
    // The middle node of a flat triangle is tied to the mean of the other two.
    const double weight = 10.0 * (1 + i % 97);
    const std::array<std::pair<int, double>, 3> ties{{{i - 1, 1}, {i, -2}, {i + 1, 1}}};
    for (const auto& [row, left] : ties) {
      for (const auto& [column, right] : ties) entries.add(row, column, weight * left * right);
    }
  }
  EXPECT_LT(checked_report(entries.csr(), kMultigrid).iterations, 20);
}

TEST(Multigrid, CoarseLevelsWithstandAWind) {
  EXPECT_LT(checked_report(convection<double>(120, 0.01, 0.4).csr(), kMultigrid).iterations, 25);
}

TEST(Multigrid, FindsBlocksAndTakesRigidMotions) {
  // A long, braced strip of springs, held at one end.
  constexpr int kLength = 200;
  constexpr int kWidth = 8;
  constexpr int kRows = 2 * kLength * kWidth;
  Entries<double> entries(kRows);
  std::vector<double> motions(3 * kRows);
  for (int node = 0; node < kRows / 2; ++node) {
    const int x = node / kWidth;
    const int y = node % kWidth;
    for (const auto& along : {std::array{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
      if (x + along[0] == kLength || y + along[1] < 0 || y + along[1] == kWidth) continue;
      const int other = node + along[0] * kWidth + along[1];
      for (int k = 0; k < 4; ++k) {
        const auto [i, j] = std::div(k, 2);
        const double stiffness = along[i] * along[j];
        entries.add(2 * node + i, 2 * node + j, stiffness)
            .add(2 * other + i, 2 * other + j, stiffness);
        entries.add(2 * node + i, 2 * other + j, -stiffness)
            .add(2 * other + i, 2 * node + j, -stiffness);
      }
    }
    if (x == 0) entries.add(2 * node, 2 * node, 1).add(2 * node + 1, 2 * node + 1, 1);
    motions[2 * node] = motions[kRows + 2 * node + 1] = 1;
    motions[2 * kRows + 2 * node] = -y;
    motions[2 * kRows + 2 * node + 1] = x;
  }
  const Report plain = checked_report(entries.csr(), kMultigrid);
  const Report helped = checked_report<double>(entries.csr(), kMultigrid, {.near_null = motions});
  EXPECT_THAT(plain.choices.at(0).detail, testing::HasSubstr("2 unknowns a node"));
  EXPECT_LT(helped.iterations, 25);
  EXPECT_LT(helped.iterations, plain.iterations);
}

}  // namespace
}  // namespace treadle::test
