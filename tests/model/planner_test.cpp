#include <gmock/gmock.h>

#include <cmath>

#include <treadle/treadle.hpp>

namespace treadle {
namespace {

using testing::ElementsAre;

std::vector<int> counts_planned(const PlanOptions& options) {
  std::vector<int> counts;
  for (const Prediction& each : predict_products(poisson(1, 4), {}, options)) {
    if (each.layout == Layout::rows) counts.push_back(each.ranks);
  }
  return counts;
}

TEST(Planner, ConsidersTheCountsThatItIsGiven) {
  EXPECT_THAT(counts_planned({.max_ranks = 3}), ElementsAre(1, 2, 3));
  EXPECT_THAT(counts_planned({.min_ranks = 5, .max_ranks = 5}), ElementsAre(5));
  EXPECT_THAT(counts_planned({.min_ranks = 63, .max_ranks = 130}), ElementsAre(63, 64, 128, 130));
}

TEST(Planner, HalvesOfAGridSwapALineEach) {
  const Csr<double> grid = poisson(2, 12);
  const std::vector<float> values(grid.values().begin(), grid.values().end());
  const Csr<float> a({grid.rows(), grid.cols(), grid.offsets(), grid.columns(), values});
  std::vector<double> shares;
  const auto note = [&](double share) { shares.push_back(share); };
  const Prediction halves = predict_products(a, {}, {.max_ranks = 2, .progress = note}).at(1);
  EXPECT_EQ(halves.layout, Layout::rows);
  EXPECT_EQ(halves.volume, 24);
  EXPECT_EQ(halves.messages, 2);
  EXPECT_THAT(shares, ElementsAre(0.5, 1));
}

TEST(Planner, PrefersTheEarliestThatIsCloseToTheFastest) {
  const std::vector<Prediction> all{
      {.ranks = 1, .seconds = 2}, {.ranks = 2, .seconds = 1.04}, {.ranks = 3, .seconds = 1}};
  EXPECT_EQ(best_of(all).ranks, 2);
  EXPECT_EQ(best_of(std::span(all).last(1)).ranks, 3);
}

TEST(Planner, RefusesMisuse) {
  const Csr<double> a = poisson(1, 4);
  EXPECT_THROW(predict_products(a, {}, {.max_ranks = 0}), Error);
  EXPECT_THROW(predict_products(a, {}, {.max_ranks = kMostPlannedRanks + 1}), Error);
  EXPECT_THROW(predict_products(a, {}, {.min_ranks = 3, .max_ranks = 2}), Error);
  EXPECT_THROW(predict_products(a, {.cores = {}}), Error);
  EXPECT_THROW(predict_products(a, {.network = Network{.swap_bandwidth = NAN}}), Error);
  EXPECT_THROW(best_of({}), Error);
}

}  // namespace
}  // namespace treadle
