// Matrices with a few entries a row whose factors must stay in proportion.
#include <gmock/gmock.h>

#include <numeric>

#include <treadle/direct/factorization.hpp>
#include <treadle/sparse/operations.hpp>

#include "direct/methods/normal_equations.hpp"
#include "solve/systems.hpp"

namespace treadle::test {
namespace {

constexpr int kRows = 8000;

/// A queue's balance equations, and in row `sum_row` the sum of x instead or besides.
Csr<double> queue(int sum_row, double arrival, double service) {
  Entries<double> entries(sum_row + 1, kRows);
  const auto add = [&](int i, int j, double value) {
    if (i != sum_row) entries.add(i, j, value);
  };
  for (int j = 0; j < kRows; ++j) {
    entries.add(sum_row, j, 1);
    for (const auto& [i, rate] : {std::pair(j + 1, arrival), std::pair(j - 1, service)}) {
      if (i < 0 || i == kRows) continue;
      add(i, j, rate);
      add(j, j, -rate);
    }
  }
  return entries.csr();
}

void expect_stationary_law(int sum_row, double arrival, double service) {
  const Csr<double> a = queue(sum_row, arrival, service);
  std::vector<double> b(a.rows());
  b.back() = 1;
  const auto [x, report] = solved(a, b, {.method = Method::lu, .max_memory = 2000 * kRows});
  ASSERT_TRUE(report.converged) << report.message << report.choices.back().detail;
  const double ratio = std::min(arrival / service, service / arrival);
  const double largest = ratio == 1 ? 1.0 / kRows : 1 - ratio;
  EXPECT_NEAR(arrival > service ? x.back() : x.front(), largest, 1e-9 * largest);
}

TEST(Structure, ADenseRowFillsNothing) {
  for (const int sum_row : {kRows - 1, kRows}) {
    for (const auto& [arrival, service] :
         {std::pair(1.05, 1.0), {1, 1.05}, {1, 2}, {2, 1}, {1, 1}}) {
      SCOPED_TRACE(testing::Message() << sum_row << " " << arrival << " " << service);
      expect_stationary_law(sum_row, arrival, service);
    }
  }
}

TEST(Structure, ADenseColumnFillsNothing) {
  for (const int sum_row : {kRows - 1, kRows})
    checked_report(transpose(queue(sum_row, 1, 1.05)),
                   {.method = Method::lu, .max_memory = 2000 * kRows});
}

TEST(Structure, NormalEquationsThatCannotFitAreNotFormed) {
  std::mt19937 random(1);
  Entries<double> entries(kRows + 400, kRows);
  for (int i = 0; i < kRows; ++i) entries.add(i, i, 1);
  for (int k = 0; k < 400 * 150; ++k)
    entries.add(kRows + k / 150, static_cast<int>(random() % kRows), 1);
  const Csr<double> a = entries.csr();
  const std::vector<double> scales(kRows, 1);
  EXPECT_THAT(refusal_of([&] {
                detail::normal_matrix<double>(detail::rows_of(a), scales,
                                              {.max_memory = 10'000'000}, detail::Team());
              }),
              testing::HasSubstr("does not fit"));
}

TEST(Structure, ALargePermutationIsFactoredAtOnce) {
  constexpr int kSize = 500'002;
  Entries<double> entries(kSize);
  for (int i = 0; i < kSize; ++i) entries.add(i, (i + 7) % kSize, 2);
  const Report report = checked_report(entries.csr());
  ASSERT_EQ(report.choices.size(), 1);
  EXPECT_EQ(report.method, Method::lu);
}

TEST(Structure, APermutedTriangleHasNoFill) {
  std::vector<int> rows(kRows);
  std::iota(rows.begin(), rows.end(), 0);
  std::mt19937 random(1);
  std::ranges::shuffle(rows, random);
  Entries<double> entries(kRows);
  for (int i = 0; i < kRows; ++i) {
    entries.add(rows[i], i, 4);
    for (int k = 0; k < std::min(i, 3); ++k)
      entries.add(rows[i], static_cast<int>(random() % i), 1);
  }
  const Csr<double> a = entries.csr();
  EXPECT_EQ(Factorization<double>(a).cost().entries, a.nonzeros());
  checked_report(a, {.method = Method::lu});
}

TEST(Structure, ContributionsOfManyLeavesDoNotPileUp) {
  constexpr int kHubs = 200;
  constexpr int kLeaves = 6000;
  std::mt19937 random(1);
  Entries<double> entries(kLeaves + kHubs);
  for (int i = 0; i < kLeaves + kHubs; ++i) entries.add(i, i, i % 2 == 0 ? 1 : 2);
  for (int k = 0; k < 40 * kLeaves; ++k)
    entries.join(k / 40, kLeaves + static_cast<int>(random() % kHubs), 1);
  const Csr<double> a = entries.csr();
  const FactorizationCost cost = Factorization<double>::analyse(a).cost();
  EXPECT_LT(cost.bytes, kLeaves * 40 * 40 * sizeof(double) / 4);
  for (const Method method : {Method::cholesky, Method::lu}) checked_report(a, {.method = method});
}

}  // namespace
}  // namespace treadle::test
