// Nested dissection, the block triangular form, and what METIS may do to the process.
#include <gmock/gmock.h>

#include <csignal>
#include <numeric>
#include <thread>

#include <treadle/sparse/model_problems.hpp>

#include "direct/symbolic/elimination.hpp"
#include "direct/symbolic/forecast.hpp"
#include "solve/systems.hpp"
#include "sparse/ordering/dissection/dissection.hpp"
#include "sparse/ordering/graph_orders.hpp"
#include "sparse/ordering/metis_lock.hpp"
#include "sparse/ordering/strong_components.hpp"
#include "support/threads.hpp"

namespace treadle::test {
namespace {

using detail::Graph;
using detail::rows_of;
using detail::Team;

double flops_of(const Graph& graph, const std::vector<int>& order) {
  std::vector<int> nodes(graph.nodes());
  std::iota(nodes.begin(), nodes.end(), 0);
  std::vector<int> sorted = order;
  std::ranges::sort(sorted);
  EXPECT_TRUE(sorted == nodes);
  return detail::eliminate(graph, order, Team(1)).flops;
}

TEST(Dissection, SavesFlopsOnASolidAndIsTheSameOnAnyTeam) {
  const Graph graph(rows_of(poisson(3, 24)), Team());
  const std::vector<int> order =
      same_bits_on_any_team([&](int threads) { return nested_dissection(graph, Team(threads)); });
  EXPECT_LT(flops_of(graph, order), 0.7 * flops_of(graph, minimum_degree(graph)));
}

TEST(Forecast, IsNearTheFlopsOfDissectionInAnyNumbering) {
  for (const Csr<double>& a :
       {poisson(2, 150), poisson(3, 24), shuffled_unknowns(poisson(3, 24))}) {
    const Graph graph(rows_of(a), Team());
    const double ratio = detail::forecast_factors(rows_of(a), 1, false, Team()).operations /
                         flops_of(graph, nested_dissection(graph, Team()));
    EXPECT_THAT(ratio, testing::AllOf(testing::Gt(0.3), testing::Lt(3)));
  }
}

TEST(Forecast, SeesThatATreeHasNoFill) {
  constexpr int kSize = 20'000;
  Entries<double> tree(kSize);
  for (int i = 1; i < kSize; ++i) tree.join(i, (i - 1) / 3, 1);
  EXPECT_LT(detail::forecast_factors(rows_of(tree.csr()), 1, false, Team()).operations, 20 * kSize);
}

TEST(Dissection, LeavesLittleFillInGraphsThatAreNoMeshes) {
  constexpr int kSize = 3000;
  const auto expect_cheap = [](const auto& neighbour) {
    Entries<double> entries(kSize);
    for (int i = 1; i < kSize; ++i) entries.join(i, neighbour(i), 1);
    const Graph graph(rows_of(entries.csr()), Team());
    EXPECT_LT(flops_of(graph, nested_dissection(graph, Team())), 20 * kSize);
  };
  expect_cheap([](int i) { return i; });                       // no edges
  expect_cheap([](int) { return 0; });                         // a star
  expect_cheap([](int i) { return i / 50 * 50; });             // many stars
  expect_cheap([](int i) { return i - 1; });                   // a path
  expect_cheap([](int i) { return i / 2; });                   // a tree
  expect_cheap([](int i) { return i % 7 == 0 ? i : i - 1; });  // many components
}

TEST(Graph, MergesRowsWithOnePatternWhereverTheyLie) {
  Entries<double> entries(12);
  for (int i = 0; i < 12; ++i) {
    for (int j = 0; j < 12; ++j) {
      if (std::abs(i % 4 - j % 4) <= 1) entries.add(i, j, 1);
    }
  }
  const Graph graph(rows_of(entries.csr()), Team());
  ASSERT_EQ(graph.nodes(), 4);
  EXPECT_THAT(graph.rows_of(1), testing::ElementsAre(1, 5, 9));
  EXPECT_THAT(graph.neighbours(1), testing::ElementsAre(0, 2));
}

TEST(StrongComponents, AreTheRowsThatReachEachOther) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    constexpr int kSize = 24;
    std::mt19937 random(seed);
    Entries<double> entries(kSize);
    std::array<std::uint32_t, kSize> reach{};
    for (unsigned k = 0; k < 15 + seed; ++k) {
      const auto i = static_cast<int>(random() % kSize);
      const auto j = static_cast<int>(random() % kSize);
      entries.add(i, j, 1);
      reach[i] |= 1U << j;
    }
    const auto reaches = [&](int i, int j) { return i == j || (reach[i] >> j & 1) != 0; };
    for (int k = 0; k < kSize * kSize; ++k)
      reach[k % kSize] |= reaches(k % kSize, k / kSize) ? reach[k / kSize] : 0;
    std::array<int, kSize> diagonal{};
    std::iota(diagonal.begin(), diagonal.end(), 0);
    const auto blocks = find_strong_components(rows_of(entries.csr()), diagonal).of_columns;
    for (int k = 0; k < kSize * kSize; ++k) {
      const auto [i, j] = std::div(k, kSize);
      EXPECT_EQ(blocks[i] == blocks[j], reaches(i, j) && reaches(j, i));
      EXPECT_TRUE(!reaches(i, j) || blocks[j] <= blocks[i]);
    }
  }
}

TEST(Partition, MetisLeavesTheProcessAsItWas) {
  const Csr<double> a = diffusion<double>(12, 1).csr();
  srandom(7);
  const auto expected = random();
  srandom(7);
  const auto before = std::signal(SIGTERM, SIG_IGN);
  detail::partition(rows_of(a), rows_of(a), 2, Team());
  EXPECT_EQ(std::signal(SIGTERM, before), SIG_IGN);
  EXPECT_EQ(random(), expected);
}

TEST(Partition, LeavesSigtermToTheProgramWhileMetisRuns) {
  static std::atomic<bool> received;
  void (*const programs)(int) = [](int) { received = true; };
  const auto before = std::signal(SIGTERM, programs);
  {
    const detail::MetisLock lock;
    std::signal(SIGTERM, [](int) { std::abort(); });  // stands in for that of METIS
    for (struct sigaction now{}; now.sa_handler != programs; std::this_thread::yield()) {
      sigaction(SIGTERM, nullptr, &now);
    }
    kill(getpid(), SIGTERM);
    while (!received) std::this_thread::yield();
  }
  EXPECT_EQ(std::signal(SIGTERM, before), programs);
}

}  // namespace
}  // namespace treadle::test
