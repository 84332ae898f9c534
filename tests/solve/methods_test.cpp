// Each method and preconditioner by name, so that no other can stand in for it.
#include <set>

#include <gmock/gmock.h>

#include "precond/sweeps.hpp"
#include "solve/threaded.hpp"

namespace treadle::test {
namespace {

template <Scalar T>
struct NamedCase {
  Csr<T> a;
  SolverOptions options;
};

/// Every pair that can run, on a matrix that suits it.
template <Scalar T>
std::vector<NamedCase<T>> named_cases(int side) {
  using enum Method;
  using P = Preconditioner;
  std::vector<NamedCase<T>> cases;
  const auto add = [&](const Entries<T>& entries, std::initializer_list<Method> methods,
                       std::initializer_list<P> preconditioners) {
    const Csr<T> a = entries.csr();
    for (const Method method : methods) {
      for (const P m : preconditioners)
        cases.push_back({a, {.method = method, .preconditioner = m}});
    }
  };
  add(diffusion<T>(side, 0.5), {cg, pipelined_cg, minres},
      {P::none, P::jacobi, P::block_jacobi, P::chebyshev, P::sgs, P::ic0, P::ilu0, P::amg});
  add(convection<T>(side, 0.5, 0.5), {gmres, fgmres, bicgstab},
      {P::none, P::jacobi, P::block_jacobi, P::chebyshev, P::sgs, P::ilu0, P::amg});
  add(convection<T>(side, 2, 0.5), {lsmr}, {P::none, P::jacobi});
  add(convection<T>(side, 0.5, 9), {lu}, {P::none});
  add(saddle_point<T>(side, 1, 0), {minres, gmres, fgmres, bicgstab}, {P::schur});
  add(saddle_point<T>(side, 1, 0.25), {fgmres}, {P::schur});
  return cases;
}

std::string label_of(const SolverOptions& options) {
  return std::string(name(options.method)).append(" ").append(name(options.preconditioner));
}

template <class T>
class EachMethod : public testing::Test {};
using MethodScalars = testing::Types<float, double, std::complex<float>, std::complex<double>>;
TYPED_TEST_SUITE(EachMethod, MethodScalars, );

TYPED_TEST(EachMethod, SolvesWithoutBeingReplaced) {
  for (const int side : {2, 14}) {
    for (const auto& [a, options] : named_cases<TypeParam>(side)) {
      SCOPED_TRACE(label_of(options));
      const Report report = checked_report(a, options);
      EXPECT_EQ(steps_of(report), label_of(options) + " converged");
      EXPECT_LT(report.iterations, 170);
    }
  }
}

TYPED_TEST(EachMethod, IsUnchangedByPowersOfTwo) {
  using T = TypeParam;
  using R = detail::Real<T>;
  const R big = std::ldexp(R{1}, detail::kIsSingle<T> ? 30 : 200);
  for (const auto& [a, options] : named_cases<T>(12)) {
    const auto b = random_vector<T>(a.rows(), 1);
    const auto plain = solved(a, b, options);
    for (const auto& [of_a, of_b] : {std::pair(big, 1 / big), std::pair(1 / big, big)}) {
      auto scaled_b = b;
      for (T& value : scaled_b) value *= of_b;
      auto [x, report] = solved(scaled(a, of_a), scaled_b, options);
      for (T& value : x) value *= of_a / of_b;
      EXPECT_TRUE(x == plain.x) << label_of(options) << ' ' << of_a << ": " << report.message;
    }
  }
}

TEST(Methods, TakeNegativeMatrices) {
  for (const auto& [a, options] : named_cases<double>(12)) {
    EXPECT_NEAR(checked_report(scaled(a, -1.0), options).iterations,
                checked_report(a, options).iterations, 1)
        << label_of(options);
  }
}

TEST(Methods, HaveTheSameBitsOnAnyNumberOfThreads) {
  std::set<std::string_view> seen;
  for (const NamedCase<double>& named : named_cases<double>(kSideForSevenThreads)) {
    const bool has_new_method = seen.insert(name(named.options.method)).second;
    if (!seen.insert(name(named.options.preconditioner)).second && !has_new_method) continue;
    SCOPED_TRACE(label_of(named.options));
    SolverOptions options = named.options;
    options.max_iterations = 3;
    const auto b = random_vector<double>(named.a.rows(), 2);
    same_bits_on_any_team([&](int threads) { return solved_on(threads, named.a, b, options).x; });
  }
}

TEST(Methods, NeedNoIterationForZeroOrForAGuessThatSolves) {
  for (const auto& [a, options] : named_cases<double>(3)) {
    const Solver<double> solver(a, by_residual(options));
    auto x = random_vector<double>(a.rows(), 3);
    const Report guessed = solver.solve(product(a, x), x, {.x_is_guess = true});
    EXPECT_EQ(x, random_vector<double>(a.rows(), 3)) << label_of(options);
    const Report zero = solver.solve(std::vector<double>(a.rows()), x);
    EXPECT_TRUE(guessed.converged && zero.converged) << label_of(options);
    EXPECT_EQ(guessed.iterations + zero.iterations, 0) << label_of(options);
    EXPECT_THAT(x, testing::Each(0));
  }
}

TEST(Methods, StopWhenAskedAndReportTheTrueResidual) {
  for (auto [a, options] : named_cases<double>(14)) {
    options.rtol = 0;
    const auto b = random_vector<double>(a.rows(), 4);
    std::vector<double> x(a.rows());
    const Report report =
        Solver<double>(a, options).solve(b, x, {.progress = [](const SolveProgress&) {
                                           return false;
                                         }});
    EXPECT_EQ(report.reason, Reason::stopped) << label_of(options);
    EXPECT_EQ(report.iterations, 1) << label_of(options);
    EXPECT_NEAR(report.residual, true_residual(a, b, x), 1e-12) << label_of(options);
  }
}

TEST(Methods, BlameRoundingOnlyAtItsFloor) {
  for (auto [a, options] : named_cases<double>(8)) {
    options.rtol = 1e-20;
    const Report report = solved(a, random_vector<double>(a.rows(), 5), options).report;
    EXPECT_EQ(report.reason, Reason::stagnation) << label_of(options);
    EXPECT_LT(report.residual, 1e-13) << label_of(options);
  }
}

TEST(Methods, EstimatesAreTheTrueResidual) {
  for (auto [a, options] : named_cases<double>(14)) {
    options.max_iterations = 4;
    const Report report = solved(a, random_vector<double>(a.rows(), 6), options).report;
    if (report.history.back() > 1) continue;  // x is then the start
    // Multigrid in single precision is linear only up to its rounding.
    EXPECT_NEAR(report.history.back(), report.residual, 1e-6) << label_of(options);
  }
}

TEST(Methods, GmresSaysWhenItsRestartIsTooShort) {
  Entries<double> cycle(40);
  for (int i = 0; i < 40; ++i) cycle.add(i, (i + 1) % 40, 1);
  std::vector<double> b(40);
  b[0] = 1;
  SolverOptions options{.method = Method::gmres, .preconditioner = Preconditioner::none};
  EXPECT_TRUE(solved(cycle.csr(), b, options).report.converged);
  options.restart = 10;
  EXPECT_EQ(solved(cycle.csr(), b, options).report.reason, Reason::too_slow);
}

TEST(Methods, SweepsOnALevelScheduleEqualTheSerialOnes) {
  // Each third of the rows depends only on the one before, so the levels are wide.
  constexpr int kThird = 30'000;
  Entries<double> entries(3 * kThird);
  for (int i = 0; i < 3 * kThird; ++i) entries.add(i, i, 1);
  for (int i = 0; i < 2 * kThird; ++i) {
    for (const int hop : {0, 7})
      entries.join(i, i / kThird * kThird + kThird + (i + hop) % kThird, 1);
  }
  const Csr<double> a = entries.csr();
  for (const int threads : {3, 7}) {
    const PretendedProcessors processors(threads);
    const detail::TriangularFactor<double> lower(detail::rows_of(a), detail::Sweep::down,
                                                 detail::Team());
    EXPECT_THAT(lower.schedule.stages(), testing::AllOf(testing::Ge(3), testing::Le(6)));
  }
  const auto b = random_vector<double>(a.rows(), 7);
  for (const auto m : {Preconditioner::sgs, Preconditioner::ic0, Preconditioner::ilu0}) {
    same_bits_on_any_team([&](int threads) {
      return solved_on(threads, a, b, {.preconditioner = m, .max_iterations = 2}).x;
    });
  }
}

}  // namespace
}  // namespace treadle::test
