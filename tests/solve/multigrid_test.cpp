#include <gmock/gmock.h>

#include <treadle/sparse/model_problems.hpp>

#include "solve/meshes.hpp"
#include "solve/threaded.hpp"

namespace treadle::test {
namespace {

constexpr SolverOptions kMultigrid = by_residual({.preconditioner = Preconditioner::amg});

TEST(Multigrid, IterationsHardlyGrowWithTheMesh) {
  EXPECT_LE(checked_report(poisson(2, 30), kMultigrid).iterations, 11);
  EXPECT_LE(checked_report(poisson(2, 150), kMultigrid).iterations, 14);  // unsmoothed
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
  EXPECT_LT(checked_report(with_slivers(), kMultigrid).iterations, 20);
}

TEST(Multigrid, CoarseLevelsWithstandAWind) {
  EXPECT_LT(checked_report(convection<double>(120, 0.01, 0.4).csr(), kMultigrid).iterations, 25);
}

TEST(Multigrid, FindsBlocksAndTakesRigidMotions) {
  const Truss truss;
  constexpr int kRows = 2 * Truss::kNodes;
  std::vector<double> motions(3 * kRows);
  for (int i = 0; i < kRows; i += 2) {
    motions[i] = motions[kRows + i + 1] = 1;
    motions[2 * kRows + i] = -truss.points[i + 1];
    motions[2 * kRows + i + 1] = truss.points[i];
  }
  const Report plain = checked_report(truss.a, kMultigrid);
  const Report helped = checked_report<double>(truss.a, kMultigrid, {.near_null = motions});
  EXPECT_THAT(plain.choices.at(0).detail, testing::HasSubstr("2 unknowns a node"));
  EXPECT_LT(helped.iterations, 25);
  EXPECT_LT(helped.iterations, plain.iterations);
}

TEST(Multigrid, MakesRigidMotionsFromCoordinatesInEitherLayout) {
  const Truss truss;
  const Csr<double> by_component =
      renamed(truss.a, [](int i) { return i % 2 * Truss::kNodes + i / 2; });
  std::vector<double> twice = truss.points;  // a point for each unknown
  twice.insert(twice.end(), truss.points.begin(), truss.points.end());
  const auto expect_helped = [](const Csr<double>& a, std::span<const double> points) {
    const Report report = checked_report<double>(a, kMultigrid, {.coordinates = {points, 2}});
    EXPECT_THAT(report.choices.at(0).detail, testing::HasSubstr("2 unknowns a node and rigid"));
    EXPECT_LT(report.iterations, 25);
  };
  expect_helped(truss.a, truss.points);
  expect_helped(by_component, truss.points);
  expect_helped(by_component, twice);
  EXPECT_THAT(checked_report(by_component, kMultigrid).choices.at(0).detail,
              testing::HasSubstr("2 unknowns a node"));
}

TEST(Multigrid, RefusesCoordinatesThatDoNotFit) {
  using testing::HasSubstr;
  const auto refusal = [](const std::vector<double>& points, int dimensions) {
    return refusal_of(
        [&] { return Solver<double>(poisson(2, 2), {}, {.coordinates = {points, dimensions}}); });
  };
  EXPECT_THAT(refusal({0, 1, 2}, 1), HasSubstr("3 points for 4 unknowns"));
  EXPECT_THAT(refusal({0, 1, 2}, 2), HasSubstr("no whole number of points"));
  EXPECT_THAT(refusal({0, 1, 2, 3}, 4), HasSubstr("1, 2 or 3 coordinates"));
  EXPECT_THAT(refusal({0, NAN}, 1), HasSubstr("NaN"));
}

TEST(Multigrid, InterpolatesClassicallyUnderRotatedAnisotropy) {
  // Conduction along a direction that no line of the grid follows, by linear elements.
  constexpr int kSide = 120;
  constexpr double kSlope = 0.4;
  Entries<double> entries(kSide * kSide);
  const auto conduct = [&](int i, int j, double weight) {
    entries.add(i, i, weight).add(j, j, weight).add(i, j, -weight).add(j, i, -weight);
  };
  for (int i = 0; i < kSide * kSide; ++i) {
    if (i < kSide || i % kSide == 0) entries.add(i, i, 3);
    if ((i + 1) % kSide == 0 || i + kSide >= kSide * kSide) continue;
    for (const int corner : {i, i + kSide + 1}) {
      const bool is_lower = corner == i;
      conduct(corner, is_lower ? i + 1 : i + kSide, 1 + kSlope + 1e-3);
      conduct(corner, is_lower ? i + kSide : i + 1, kSlope * kSlope + kSlope + 1e-3);
      conduct(i + 1, i + kSide, -kSlope);
    }
  }
  const Report report = checked_report(entries.csr(), kMultigrid);
  EXPECT_THAT(report.choices.at(0).detail, testing::HasSubstr("classical interpolation"));
  EXPECT_LT(report.iterations, 30);
}

TEST(Multigrid, SolvesSingularLaplaciansOfAnyNumberOfComponents) {
  constexpr int kSize = 6000;
  for (const int component : {2, 7, 300, kSize}) {
    for (const double contrast : {1.0, 1e4}) {
      SCOPED_TRACE(testing::Message() << component << " nodes each, contrast " << contrast);
      std::mt19937 random(component);
      Entries<double> forest(kSize);
      for (int i = 0; i < kSize; ++i) {
        const int reach = std::min(i % component, 5);
        const double weight = std::pow(contrast, std::uniform_real_distribution()(random));
        if (reach > 0) forest.join(i, i - 1 - static_cast<int>(random() % reach), weight);
      }
      const Report report = checked_report(forest.csr(), kMultigrid);
      EXPECT_LT(report.iterations, 150);
      EXPECT_EQ(checked_report(scaled(forest.csr(), -1.0), kMultigrid).choices.at(0).detail,
                report.choices.at(0).detail);
    }
  }
}

TEST(Multigrid, AHubFillsNoLevel) {
  constexpr int kSide = 130;
  Entries<double> entries = diffusion<double>(kSide, 0);
  for (int i = 1; i < kSide * kSide; ++i) entries.join(0, i, 1e-4);
  SolverOptions options = kMultigrid;
  options.max_memory = 1000 * kSide * kSide;
  EXPECT_LT(checked_report(entries.add(0, 0, 1).csr(), options).iterations, 25);
}

TEST(Multigrid, AScatteredNumberingCostsNoIterations) {
  const Csr<double> a = diffusion<double>(145, 1e-3).csr();
  const Csr<double> scattered = shuffled_unknowns(a);
  for (const Preconditioner m : {Preconditioner::amg, Preconditioner::ic0}) {
    const SolverOptions options = by_residual({.preconditioner = m});
    EXPECT_LE(checked_report(scattered, options).iterations,
              1.25 * checked_report(a, options).iterations);
  }
}

TEST(Multigrid, KeepsItsNumberingThroughAnUpdate) {
  const auto scattered = [](unsigned seed) {
    return shuffled_unknowns(diffusion<double>(145, 1e-3, seed).csr());
  };
  Solver<double> solver(scattered(1), kMultigrid);
  solver.update(scattered(2));
  const auto b = random_vector<double>(145 * 145, 1);
  std::vector<double> x(b.size());
  EXPECT_THAT(solver.solve(b, x).choices,
              testing::ElementsAre(testing::Field(&Choice::why, testing::HasSubstr("kept"))));
  EXPECT_LT(true_residual(scattered(2), b, x), 1e-8);
}

}  // namespace
}  // namespace treadle::test
