// Systems that have a solution.
#include <gmock/gmock.h>

#include <future>
#include <stdexcept>

#include "solve/suite.hpp"
#include "solve/threaded.hpp"

namespace treadle::test {
namespace {

struct OnHost : testing::Test {
  static constexpr bool kIsDevice = false;

  template <class T>
  static Solution<T> solve(const Csr<T>& a, const std::vector<T>& b, const SolverOptions& options,
                           const Call<T>& call) {
    std::vector<T> x = call.start(a.cols());
    Report report = Solver<T>(a, options).solve(b, x, call.options());
    return {std::move(x), std::move(report)};
  }

  int side = 14;
};

INSTANTIATE_TYPED_TEST_SUITE_P(Host, SolverSuite, OnHost, );

template <class T>
class EachScalar : public testing::Test {};
using Scalars = testing::Types<float, double, std::complex<float>, std::complex<double>>;
TYPED_TEST_SUITE(EachScalar, Scalars, );

TYPED_TEST(EachScalar, MeetsTheDefaultTolerance) {
  using T = TypeParam;
  const double rtol = detail::kIsSingle<T> ? 1e-4 : 1e-8;
  for (const auto preconditioner : {Preconditioner::none, Preconditioner::jacobi}) {
    for (const int side : {1, 2, 6, 23}) {
      const Csr<T> a = diffusion<T>(side, 0.25).csr();
      const auto b = random_vector<T>(a.rows(), side);
      const auto [x, report] = solved(a, b, {.preconditioner = preconditioner});
      ASSERT_TRUE(report.converged) << report.message;
      EXPECT_EQ(report.preconditioner, preconditioner);
      EXPECT_LE(true_residual(a, b, x), rtol);
      EXPECT_NEAR(report.residual, true_residual(a, b, x), rtol / 20);
      EXPECT_EQ(std::ssize(report.history), report.iterations + 1);
      EXPECT_EQ(report.history.front(), 1);
    }
  }
}

TYPED_TEST(EachScalar, HasTheSameBitsOnAnyNumberOfThreads) {
  using T = TypeParam;
  const Csr<T> a = diffusion<T>(kSideForSevenThreads, 2).csr();
  const auto b = random_vector<T>(a.rows(), 2);
  same_bits_on_any_team([&](int threads) {
    auto [x, report] = solved_on(threads, a, b);
    EXPECT_TRUE(report.converged);
    x.insert(x.end(), report.history.begin(), report.history.end());
    return x;
  });
}

TYPED_TEST(EachScalar, PowersOfTwoAndSignsChangeNothingElse) {
  using T = TypeParam;
  using R = detail::Real<T>;
  const R big = std::ldexp(R{1}, detail::kIsSingle<T> ? 50 : 200);
  const R huge = std::ldexp(R{1}, detail::kIsSingle<T> ? 90 : 900);
  const std::vector<std::pair<R, R>> scales = {
      {big, 1},     {1 / big, 1}, {1, big},  {1, 1 / big},  {big, 1 / big},      {1 / big, big},
      {huge, huge}, {-1, 1},      {1, huge}, {1, 1 / huge}, {1 / huge, 1 / huge}};
  const Csr<T> a = diffusion<T>(9, 0.25).csr();
  const auto b = random_vector<T>(a.rows(), 3);
  for (const auto preconditioner : {Preconditioner::none, Preconditioner::jacobi}) {
    const auto plain = solved(a, b, {.preconditioner = preconditioner});
    for (const auto& [of_a, of_b] : scales) {
      auto scaled_b = b;
      for (T& value : scaled_b) value *= of_b;
      auto [x, report] = solved(scaled(a, of_a), scaled_b, {.preconditioner = preconditioner});
      for (T& value : x) value *= of_a / of_b;
      EXPECT_TRUE(report.converged) << of_a << ' ' << of_b << ": " << report.message;
      EXPECT_EQ(x, plain.x) << of_a << ' ' << of_b;
    }
  }
}

TEST(Solver, NeedsOneIterationForEachDistinctEigenvalue) {
  Entries<double> entries(20000);
  std::vector<double> b;
  for (int i = 0; i < 20000; ++i) entries.add(i, i, b.emplace_back(1 + i % 5));
  EXPECT_EQ(solved(entries.csr(), b, by_residual({.preconditioner = Preconditioner::none}))
                .report.iterations,
            5);
  const auto [x, report] = solved(entries.csr(), b);
  EXPECT_EQ(report.iterations, 1);
  EXPECT_THAT(x, testing::Each(testing::DoubleEq(1)));
}

TEST(Solver, ZeroRightHandSideGivesZeroWhateverTheGuess) {
  std::vector<double> x{1, 2, 3, 4};
  const Solver<double> solver(diffusion<double>(2, 1).csr());
  const Report report = solver.solve(std::vector<double>(4), x, {.x_is_guess = true});
  EXPECT_TRUE(report.converged);
  EXPECT_EQ(report.iterations, 0);
  EXPECT_EQ(report.residual, 0);
  EXPECT_THAT(x, testing::Each(0));
}

TEST(Solver, StartsFromTheGuess) {
  const Solver<double> solver(
      Entries<double>(2).add(0, 0, 3).add(0, 1, -1).add(1, 0, -1).add(1, 1, 2).csr());
  const std::vector<double> b{1, 3};
  std::vector<double> x{1, 2};
  EXPECT_EQ(solver.solve(b, x, {.x_is_guess = true}).iterations, 0);
  EXPECT_THAT(x, testing::ElementsAre(1, 2));
  for (const double size : {9.0, 1e40}) {
    x = {size, -size};
    EXPECT_TRUE(solver.solve(b, x, {.x_is_guess = true}).converged);
    EXPECT_LT(largest_difference(x, {1, 2}), 1e-7);
  }
}

TEST(Solver, StopsAtTheAbsoluteTolerance) {
  const Csr<double> a = diffusion<double>(20, 0.1).csr();
  const std::vector<double> b = random_vector<double>(400, 4);  // |b| is about 42
  const auto [x, report] = solved(a, b, {.method = Method::cg, .rtol = 0, .atol = 0.042});
  EXPECT_TRUE(report.converged);
  EXPECT_THAT(true_residual(a, b, x), testing::AllOf(testing::Gt(5e-4), testing::Lt(1.05e-3)));
}

TEST(Solver, TakesAViewAndKeepsNoneOfIt) {
  const std::vector<std::int32_t> offsets{0, 2, 4};
  const std::vector<std::int64_t> columns{1, 0, 1, 0};
  std::vector<double> values{-1, 3, 2, -1};
  const CsrView<double> view{2, 2, offsets, columns, values};
  Solver<double> solver(view);
  for (double& value : values) value *= 2;
  const std::vector<double> b{1, 3};
  std::vector<double> x(2);
  solver.solve(b, x);
  EXPECT_LT(largest_difference(x, {1, 2}), 1e-14);
  solver.update(view);
  solver.solve(b, x);
  EXPECT_LT(largest_difference(x, {0.5, 1}), 1e-14);
}

TEST(Solver, UpdateGivesWhatANewSolverWould) {
  Solver<double> solver(diffusion<double>(12, 1, 1).csr());
  const auto b = random_vector<double>(144, 5);
  Entries<double> next = diffusion<double>(12, 0.1, 2);
  for (const bool new_pattern : {false, true}) {
    if (new_pattern) next.join(0, 143, 7);
    solver.update(next.csr());
    std::vector<double> x(144);
    const Report report = solver.solve(b, x);
    const auto fresh = solved(next.csr(), b);
    EXPECT_EQ(report.iterations, fresh.report.iterations);
    EXPECT_LT(largest_difference(x, fresh.x), 1e-9);
  }
}

TEST(Solver, SolvesOnSeveralThreadsAtOnce) {
  const Solver<double> solver(diffusion<double>(30, 0.1).csr());
  const auto solve = [&](unsigned seed) {
    std::vector<double> x(900);
    solver.solve(random_vector<double>(900, seed), x);
    return x;
  };
  std::vector<std::future<std::vector<double>>> answers(6);
  for (unsigned seed = 0; seed < 6; ++seed) {
    answers[seed] = std::async(std::launch::async, solve, seed);
  }
  for (unsigned seed = 0; seed < 6; ++seed) EXPECT_EQ(answers[seed].get(), solve(seed));
}

TEST(Solver, CallbackSeesEachIterationAndCanStopOrThrow) {
  const Csr<double> a = diffusion<double>(12, 0.1).csr();
  const Solver<double> solver(a, {.method = Method::cg});
  const auto b = random_vector<double>(144, 6);
  std::vector<double> x(144);
  std::vector<double> seen{1};
  const auto watch = [&](const SolveProgress& now) {
    seen.push_back(now.residual);
    return now.iterations < 5;
  };
  const Report report = solver.solve(b, x, {.progress = watch});
  EXPECT_EQ(report.reason, Reason::stopped);
  EXPECT_EQ(report.iterations, 5);
  EXPECT_EQ(report.history, seen);
  EXPECT_NEAR(seen.back(), true_residual(a, b, x), 1e-12);

  const auto fail = [](const SolveProgress&) -> bool { throw std::range_error("enough"); };
  EXPECT_THROW(solver.solve(b, x, {.progress = fail}), std::range_error);
  EXPECT_TRUE(solver.solve(b, x).converged);
}

}  // namespace
}  // namespace treadle::test
