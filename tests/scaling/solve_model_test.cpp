#include "scaling/solve_model.hpp"

#include <gmock/gmock.h>

#include <treadle/core/error.hpp>
#include <treadle/sparse/model_problems.hpp>

namespace treadle::detail {
namespace {

using testing::ElementsAre;

/// Grids of 36, 12 and 4 points a side, which take a second for each of set-up and solve.
SolveOutline three_grids() {
  SolveOutline solve{.iterations = 10, .setup_seconds = 1, .solve_seconds = 1};
  for (const int side : {36, 12, 4})
    solve.levels.push_back(outline_of(rows_of(poisson(3, side)), 4));
  solve.matrix = solve.levels.front();
  return solve;
}

Machine with_latency(double latency) {
  return {.network = Network{{latency, 1e20}, 1e20, 0, 0}};
}

TEST(Outline, CountsWhatRunsOfRowsCut) {
  const Cut cut = outline_of(rows_of(poisson(2, 100)), 8).in_runs(4);
  EXPECT_EQ(cut.halo, 200);
  EXPECT_EQ(cut.neighbours, 2);
  EXPECT_NEAR(cut.entries, 49'600 / 4.0, 5);
  EXPECT_NEAR(cut.all_cut_entries, 600, 6);
}

TEST(Outline, FindsTheDimensionsOfAGrid) {
  EXPECT_NEAR(outline_of(rows_of(poisson(1, 1000)), 8).surface.exponent, 0, 0.05);
  const LevelOutline plane = outline_of(rows_of(poisson(2, 200)), 8);
  EXPECT_NEAR(plane.surface.exponent, 0.5, 0.05);
  EXPECT_NEAR(plane.in_compact_parts(100).halo, 80, 20);
  const LevelOutline solid = outline_of(rows_of(poisson(3, 50)), 8);
  EXPECT_NEAR(solid.surface.exponent, 2.0 / 3, 0.05);
  EXPECT_NEAR(solid.in_compact_parts(125).halo, 600, 250);
}

TEST(SolveModel, GivesOneRankTheTimesThatWereMeasured) {
  const SolvePrediction one = predict(three_grids(), 1, Machine());
  EXPECT_DOUBLE_EQ(one.setup_seconds, 1);
  EXPECT_DOUBLE_EQ(one.solve_seconds, 1);
}

TEST(SolveModel, SharesTheWorkOutAndGathersCoarseLevels) {
  const SolvePrediction four = predict(three_grids(), 4, with_latency(0));
  EXPECT_THAT(four.level_ranks, ElementsAre(4, 2, 1));
  EXPECT_NEAR(four.solve_seconds, 0.33, 0.08);
  EXPECT_GT(predict(three_grids(), 4, with_latency(0.01)).solve_seconds, 1);
}

TEST(SolveModel, SlowsCoresThatShareMemory) {
  Machine node{.cores = {{2e9, 1e10}, {1e9, 5e9}}, .cache_bytes = 1e3};
  const double slowed = predict(three_grids(), 2, node).solve_seconds;
  node.cache_bytes = 1e9;
  EXPECT_NEAR(slowed / predict(three_grids(), 2, node).solve_seconds, 2, 0.02);
}

TEST(SolveModel, AddsLevelsForALargerMatrix) {
  const SolveOutline small = three_grids();
  const SolveOutline large = resized(small, 729 * small.matrix.rows);
  ASSERT_EQ(large.levels.size(), 5);
  EXPECT_NEAR(large.levels.back().rows, 64, 1e-6);
  EXPECT_NEAR(large.setup_seconds, 729, 10);
  EXPECT_GT(large.iterations, 10);
  EXPECT_EQ(resized(small, 100).levels.size(), 1);
  EXPECT_EQ(predict(large, 100'000, Machine()).level_ranks.back(), 1);
}

TEST(SolvePlan, SaysWhereRanksStopPaying) {
  const SolvePlan plan{.predictions = {{1, 4, 4}, {2, 2, 3}, {4, 2, 2.1}, {8, 2, 2}, {16, 3, 3}}};
  EXPECT_EQ(plan.best().ranks, 4);
  EXPECT_EQ(plan.thrifty().ranks, 2);
}

TEST(SolvePlan, RestsOnTheLevelsOfARealSolve) {
  const Csr<double> a = poisson(2, 120);
  const SolvePlan plan = predict_solves(a, with_latency(10), {.max_ranks = 6, .rtol = 1e-8});
  EXPECT_EQ(plan.level_rows.front(), a.rows());
  EXPECT_GE(plan.level_rows.size(), 2);
  EXPECT_NEAR(plan.iterations, 10, 5);
  EXPECT_THAT(plan.predictions, testing::SizeIs(4));
  EXPECT_EQ(plan.predictions.back().ranks, 6);
  EXPECT_EQ(plan.best().ranks, 1);
  EXPECT_THROW(predict_solves(a, {}, {.max_ranks = 0}), Error);
  EXPECT_THROW(predict_solves(Csr<double>()), Error);
}

}  // namespace
}  // namespace treadle::detail
