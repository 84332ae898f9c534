#include <gmock/gmock.h>

#include "solve/systems.hpp"
#include "sparse/csr/transpose.hpp"

namespace treadle::test {
namespace {

template <Scalar T>
Csr<T> adjoint_of(const Csr<T>& a) {
  return detail::adjoint(detail::rows_of(a), detail::Team(1));
}

template <Scalar T>
void expect_normal_equations_solved(const Csr<T>& a, Method method) {
  const auto b = random_vector<T>(a.rows(), 1);
  const auto [x, report] = solved(a, b, by_residual({method}, detail::kIsSingle<T> ? 1e-4 : 1e-8));
  const Csr<T> adjoint = adjoint_of(a);
  const double normal = true_residual(adjoint, product(adjoint, b), product(a, x));
  EXPECT_TRUE(report.converged) << report.message;
  EXPECT_LE(normal, detail::kIsSingle<T> ? 1e-4 : 1e-8);
  EXPECT_NEAR(report.normal_residual.value_or(1), normal, 20 * detail::kEpsilon<T>);
  EXPECT_NEAR(report.residual, true_residual(a, b, x), 1e-6);
  EXPECT_THAT(report.message, testing::HasSubstr("normal equations"));
}

TEST(LeastSquares, SolvesTheNormalEquations) {
  for (const Method method : {Method::automatic, Method::lsmr, Method::lu}) {
    SCOPED_TRACE(name(method));
    expect_normal_equations_solved(rectangular<double>(200, 70).csr(), method);
    expect_normal_equations_solved(rectangular<float>(200, 70).csr(), method);
    expect_normal_equations_solved(rectangular<std::complex<double>>(200, 70).csr(), method);
    expect_normal_equations_solved(rectangular<double>(9, 1).csr(), method);
    // Two equal columns, and an empty one.
    expect_normal_equations_solved(
        Entries<double>(4, 3).add(0, 0, 1).add(0, 1, 1).add(1, 0, 2).add(1, 1, 2).csr(), method);
  }
}

TEST(LeastSquares, AWideSystemGetsTheSolutionOfLeastNorm) {
  const Csr<double> a = rectangular<double>(40, 150).csr();
  const auto least = product(adjoint_of(a), random_vector<double>(40, 2));
  for (const Method method : {Method::automatic, Method::lu}) {
    EXPECT_LT(largest_difference(solved(a, product(a, least), {.method = method}).x, least), 1e-5);
  }
}

TEST(LeastSquares, HugeColumnsDoNotHideTheOthers) {
  Csr<double> a = rectangular<double>(120, 30).csr();
  const auto b = random_vector<double>(120, 3);
  const auto fitted = product(a, solved(a, b).x);
  for (std::int64_t k = 0; k < a.nonzeros(); ++k) a.values()[k] *= a.columns()[k] < 3 ? 1e12 : 1;
  EXPECT_LT(largest_difference(product(a, solved(a, b).x), fitted), 1e-6);
}

TEST(LeastSquares, HugeRowsDoNotHideTheOthers) {
  const Csr<double> grid = diffusion<double>(20, 0).csr();
  const auto exact = random_vector<double>(400, 4);
  for (const double weight : {1e6, 1e10}) {
    Entries<double> entries(410, 400);
    for (int i = 0; i < 400; ++i) {
      for (auto k = grid.offsets()[i]; k < grid.offsets()[i + 1]; ++k) {
        entries.add(i, grid.columns()[k], grid.values()[k]);
      }
    }
    for (int pin = 0; pin < 10; ++pin) entries.add(400 + pin, 37 * pin, weight);
    const Csr<double> a = entries.csr();
    const auto b = product(a, exact);
    for (const Method method : {Method::automatic, Method::lsmr}) {
      const auto [x, report] = solved(a, b, {.method = method});
      EXPECT_TRUE(report.converged) << report.message;
      EXPECT_LT(largest_difference(x, exact), 1e-4) << steps_of(report);
    }
    EXPECT_FALSE(solved(a, b, {.method = Method::lsmr, .max_iterations = 3}).report.converged);
  }
}

TEST(LeastSquares, FactorsKeepSmallSingularValues) {
  constexpr int kPoints = 8000;  // second differences, with a condition number near 1e8
  Entries<double> entries(kPoints + 1, kPoints);
  std::vector<double> exact(kPoints);
  for (int i = 0; i < kPoints; ++i) exact[i] = std::sin(3.0 * i / kPoints);
  for (int i = 0; i + 2 < kPoints; ++i) entries.add(i, i, 1).add(i, i + 1, -2).add(i, i + 2, 1);
  for (int pin = 0; pin < 3; ++pin) entries.add(kPoints - 2 + pin, pin * 100, 1);
  const Csr<double> tall = entries.csr();
  const auto x = solved(tall, product(tall, exact), {.method = Method::lu}).x;
  EXPECT_LT(largest_difference(x, exact), 1e-6);
  EXPECT_LT(solved(adjoint_of(tall), exact, {.method = Method::lu}).report.residual, 1e-6);
}

TEST(LeastSquares, ATallMatrixKeepsItsRankAtAConditionOfATrillion) {
  constexpr int kSize = 40;  // each unknown is twice the next, and one equation is repeated
  Entries<double> entries(kSize + 1, kSize);
  std::vector<double> exact(kSize);
  for (int i = 0; i < kSize; ++i) {
    exact[i] = 1 + i % 7;
    entries.add(i, i, 1);
    if (i > 0) entries.add(i - 1, i, -2);
  }
  const Csr<double> tall = entries.add(kSize, 9, 1).add(kSize, 10, -2).csr();
  const auto x = solved(tall, product(tall, exact), {.method = Method::lu}).x;
  EXPECT_LT(largest_difference(x, exact), 1e-8);
}

TEST(LeastSquares, ZeroSolvesWhereNoColumnHelps) {
  for (const Method method : {Method::automatic, Method::lu}) {
    const auto [x, report] =
        solved<double>(Entries<double>(3, 2).add(0, 0, 1).csr(), {0, 1, 1}, {.method = method});
    EXPECT_TRUE(report.converged);
    EXPECT_THAT(x, testing::Each(0));
    EXPECT_TRUE(
        solved<double>(Entries<double>(2, 0).csr(), {1, 1}, {.method = method}).report.converged);
    EXPECT_TRUE(
        solved<double>(Entries<double>(0, 2).csr(), {}, {.method = method}).report.converged);
  }
}

}  // namespace
}  // namespace treadle::test
