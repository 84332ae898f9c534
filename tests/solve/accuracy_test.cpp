// With no tolerance named. tests/python/test_accuracy.py has the differential test.
#include <gmock/gmock.h>

#include "solve/hard_systems.hpp"

namespace treadle::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

template <Scalar T>
Report expect_accurate(const KnownSystem<T>& system, const SolverOptions& options = {}) {
  const auto [x, report] = solved(system.a, system.b, options);
  const double error = relative_error(x, system.x);
  EXPECT_TRUE(report.converged) << steps_of(report) << ": " << report.message;
  EXPECT_LE(error, detail::kIsSingle<T> ? 1e-4 : 1e-9) << steps_of(report);
  EXPECT_LE(error, 10 * report.error_estimate.value_or(-1)) << steps_of(report);
  return report;
}

Csr<double> hilbert(int size) {
  Entries<double> entries(size);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) entries.add(i, j, 1.0 / (1 + i + j));
  }
  return entries.csr();
}

TEST(Accuracy, EveryMethodFindsWhatHangsByAWeakLink) {
  using enum Method;
  for (const Method method :
       {automatic, cg, pipelined_cg, minres, gmres, fgmres, bicgstab, cholesky, lu}) {
    expect_accurate(weak_link<double>(6, 30), {method});
  }
  expect_accurate(weak_link<std::complex<double>>(6, 30), {cg});
  expect_accurate(weak_link<float>(6, 15), {cg});
}

TEST(Accuracy, EachIndependentPartIsRightInItsOwnUnits) {
  for (const Method method : {Method::automatic, Method::cg, Method::bicgstab, Method::lsmr}) {
    expect_accurate(unlike_fields<double>(20, method == Method::lsmr ? 4 : 100), {method});
    expect_accurate(unlike_fields<std::complex<float>>(20, method == Method::lsmr ? 2 : 25),
                    {method});
  }
}

TEST(Accuracy, ANamedToleranceIsOnlyATestOfTheResidual) {
  const auto system = weak_link<double>(6, 30);
  const auto [x, report] = solved(system.a, system.b, {Method::cg, Preconditioner::jacobi, 1e-8});
  EXPECT_TRUE(report.converged);
  EXPECT_GT(relative_error(x, system.x), 0.9);
  EXPECT_EQ(report.error_estimate, std::nullopt);
  EXPECT_EQ(solved(system.a, system.b, {.atol = 1e-8}).report.error_estimate, std::nullopt);
}

TEST(Accuracy, AGuessIsCheckedEvenIfItsResidualIsTiny) {
  const auto system = weak_link<double>(6, 40);
  std::vector<double> x(12, 1);
  std::fill(x.begin() + 6, x.end(), 1.01);
  EXPECT_TRUE(Solver<double>(system.a).solve(system.b, x, {.x_is_guess = true}).converged);
  EXPECT_LE(relative_error(x, system.x), 1e-9);
}

TEST(Accuracy, APartWithoutALoadIsZeroWhateverTheGuess) {
  auto system = unlike_fields<double>(5, 1);
  for (std::size_t i = 0; i < system.b.size(); i += 3) system.b[i] = 0;
  std::vector<double> x(system.b.size(), 7);
  EXPECT_TRUE(
      Solver<double>(system.a, {Method::cg}).solve(system.b, x, {.x_is_guess = true}).converged);
  EXPECT_EQ(x[3], 0);
  EXPECT_NEAR(x[4], system.x[4], 1e-9);
}

TEST(Accuracy, SmallSystemsAndShortSidesAreFactored) {
  EXPECT_EQ(steps_of(checked_report(diffusion<double>(10, 50).csr())), "cholesky none converged");
  EXPECT_EQ(steps_of(expect_accurate(line_against_time(2000))), "qr none converged");
  EXPECT_EQ(steps_of(checked_report(rectangular<float>(9, 300).csr())), "qr none converged");
}

TEST(Accuracy, FailsWhereConditioningLeavesNoDigit) {
  const std::vector<double> b(16, 1);
  const Report report = solved(hilbert(16), b).report;
  EXPECT_EQ(report.reason, Reason::stagnation);
  EXPECT_THAT(report.message, HasSubstr("leaves x no correct digit"));
  EXPECT_TRUE(solved(hilbert(10), std::vector<double>(10, 1)).report.converged);
}

TEST(Accuracy, AFloatingPartNeedsALoadThatBalances) {
  Entries<double> entries(4);
  entries.add(0, 0, 1).join(0, 1, 1);
  entries.join(2, 3, 1e-12);
  const auto [x, report] = solved(entries.csr(), {1, 1, 1e-12, -1e-12});
  EXPECT_NEAR(x[2] - x[3], 1, 1e-9);
  EXPECT_THAT(report.findings, Contains(HasSubstr("x is not unique")));
  EXPECT_EQ(solved(entries.csr(), {1, 1, 1e-12, 0}).report.reason, Reason::singular);
}

TEST(Accuracy, LongRowsThatNearlyCancelAreNotSingular) {
  constexpr int kSize = 300;
  Entries<float> entries(kSize);
  for (int i = 0; i < kSize * kSize; ++i) entries.add(i / kSize, i % kSize, -1);
  for (int i = 0; i < kSize; ++i) entries.add(i, i, kSize + 0x1p-6f);
  const KnownSystem<float> system{entries.csr(), std::vector<float>(kSize, 1),
                                  std::vector<float>(kSize, 64)};
  expect_accurate(system);
  EXPECT_TRUE(solved(system.a, system.b, {.rtol = 1e-2}).report.converged);
}

TEST(Accuracy, AnOperatorSaysThatItIsJudgedByItsResidual) {
  const LinearOperator<double> twice{1, 1, [](auto x, auto y) { y[0] = 2 * x[0]; }};
  std::vector<double> x(1);
  const Report report = Solver<double>(twice).solve(std::vector{4.0}, x);
  EXPECT_EQ(x[0], 2);
  EXPECT_EQ(report.error_estimate, std::nullopt);
  EXPECT_THAT(report.findings, Contains(HasSubstr("the test is a relative residual of 1e-08")));
}

TEST(Accuracy, AnExactXStandsThoughItsMatrixIsWithinRoundingOfSingular) {
  constexpr int kSize = 10'000;
  constexpr double kGround = 0x1p-43;
  Entries<double> chain(kSize);
  for (int i = 1; i < kSize; ++i) chain.join(i - 1, i, 1);
  std::vector<double> b(kSize);
  b[0] = kGround;
  const auto [x, report] = solved(chain.add(0, 0, kGround).csr(), b);
  EXPECT_TRUE(report.converged) << report.message;
  EXPECT_LT(largest_difference(x, std::vector<double>(kSize, 1)), 1e-9);
}

TEST(Accuracy, AWildGuessLeavesAFiniteEstimate) {
  const Csr<double> a = Entries<double>(3, 1).add(0, 0, 1).add(1, 0, 1).add(2, 0, 1).csr();
  std::vector<double> x{3};
  const Report report =
      Solver<double>(a).solve(std::vector<double>{1, -2, 1}, x, {.x_is_guess = true});
  EXPECT_LT(std::abs(x[0]), 1e-15);
  EXPECT_LT(report.error_estimate.value_or(1), 1e-9) << report.message;
}

TEST(Accuracy, QrBlamesTheRankAndNotB) {
  const Csr<double> a = Entries<double>(3, 2).add(0, 0, 1).add(0, 1, 1).csr();
  EXPECT_THAT(solved<double>(a, {1, 0, 0}, {Method::qr}).report.message,
              testing::HasSubstr("rank is not full"));
}

}  // namespace
}  // namespace treadle::test
