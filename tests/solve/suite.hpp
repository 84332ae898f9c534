// What a solver must do wherever it runs. It is instantiated for the host, for ranks and for a GPU.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "solve/hard_systems.hpp"

namespace treadle::test {

/// How one solve is run. A guess is the whole of x.
template <class T>
struct Call {
  std::vector<T> guess = {};
  std::function<bool(const SolveProgress&)> progress = nullptr;

  SolveOptions options() const { return {!guess.empty(), progress}; }
  /// Without a guess x starts as NaN, so that reading it shows.
  std::vector<T> start(std::int64_t size) const {
    return guess.empty() ? std::vector<T>(size, T(NAN)) : guess;
  }
};

/// A Place is a fixture with `solve(a, b, options, call)` for whole vectors, the `side` of a grid
/// that it solves quickly, and `kIsDevice`.
template <class Place>
class SolverSuite : public Place {
 protected:
  template <class T>
  Solution<T> run(const Csr<T>& a, const std::vector<T>& b, const SolverOptions& options = {},
                  const Call<T>& call = {}) {
    return this->solve(a, b, options, call);
  }

  /// Expects the residual and the solution of one process on the host.
  template <class T>
  Report check(const Csr<T>& a, const SolverOptions& options = {}) {
    SCOPED_TRACE(std::string(name(options.method)) + " " +
                 std::string(name(options.preconditioner)));
    const auto b = product(a, random_vector<T>(a.cols(), 11));
    const auto [x, report] = run(a, b, options);
    const double rtol = options.rtol.value_or(detail::kIsSingle<T> ? 1e-4 : 1e-8);
    const double residual = true_residual(a, b, x);
    EXPECT_TRUE(report.converged) << steps_of(report) << ": " << report.message;
    EXPECT_LE(residual, a.rows() == a.cols() ? rtol : 100 * rtol);
    EXPECT_NEAR(report.residual, residual, 1e-3 * residual + detail::kEpsilon<T>);
    const Solution<T> alone = solved(a, b, options);
    EXPECT_LE(largest_difference(x, alone.x), 1000 * rtol);
    EXPECT_EQ(report.findings, alone.report.findings);
    return report;
  }

  template <class T>
  void expect_the_hosts_iterations(const Csr<T>& a, Method method, Preconditioner preconditioner) {
    const SolverOptions options = by_residual({method, preconditioner});
    const Report alone = solved(a, product(a, random_vector<T>(a.cols(), 11)), options).report;
    const Report report = check(a, options);
    EXPECT_EQ(steps_of(report), steps_of(alone));
    EXPECT_NEAR(report.iterations, alone.iterations, 1 + 0.1 * alone.iterations) << steps_of(alone);
  }

  // A large diagonal keeps the iterations few.
  template <class T = double>
  Csr<T> definite() const {
    return diffusion<T>(this->side, 20).csr();
  }
  template <class T = double>
  Csr<T> general() const {
    return convection<T>(this->side, 20, 1).csr();
  }
};

TYPED_TEST_SUITE_P(SolverSuite);

TYPED_TEST_P(SolverSuite, EachKrylovMethodTakesTheIterationsOfOneProcess) {
  using enum Method;
  for (const Method method : {cg, pipelined_cg, minres})
    this->expect_the_hosts_iterations(this->definite(), method, Preconditioner::jacobi);
  for (const Method method : {gmres, fgmres, bicgstab})
    this->expect_the_hosts_iterations(this->general(), method, Preconditioner::jacobi);
  for (const Preconditioner m : {Preconditioner::none, Preconditioner::chebyshev}) {
    this->expect_the_hosts_iterations(this->definite(), cg, m);
    this->expect_the_hosts_iterations(this->general(), gmres, m);
  }
}

// It goes through the table, so a new preconditioner is tested without a word here.
TYPED_TEST_P(SolverSuite, EachPreconditionerSolvesOrIsRefusedByName) {
  for (const Preconditioner m : preconditioners().subspan(1)) {
    const Csr<double> a = m == Preconditioner::schur ? saddle_point<double>(4, 1, 0.2).csr()
                                                     : scaled(this->definite(), -1);
    const std::string refusal = refusal_of(
        [&] { EXPECT_EQ(this->check(a, by_residual({.preconditioner = m})).preconditioner, m); });
    const bool runs_anywhere = m == Preconditioner::none || m == Preconditioner::jacobi ||
                               m == Preconditioner::chebyshev || m == Preconditioner::amg;
    EXPECT_THAT(refusal,
                testing::StartsWith(!TypeParam::kIsDevice || runs_anywhere
                                        ? "accepted"
                                        : std::string(name(m)) + " does not run on a GPU"));
  }
}

TYPED_TEST_P(SolverSuite, SolvesInEveryScalarType) {
  this->check(this->template definite<float>(), {Method::pipelined_cg});
  this->check(this->template general<float>(), {.preconditioner = Preconditioner::none});
  if constexpr (!TypeParam::kIsDevice) {
    this->check(this->template definite<std::complex<double>>(), {Method::cg});
    this->check(this->template general<std::complex<float>>(), {Method::bicgstab});
    this->check(rectangular<std::complex<double>>(50, 20).csr(), {Method::lsmr});
  }
}

TYPED_TEST_P(SolverSuite, FactorsAndSolvesLeastSquaresOnProcessors) {
  if constexpr (TypeParam::kIsDevice) {
    EXPECT_THAT(refusal_of([&] { this->check(this->definite(), {Method::lu}); }),
                testing::StartsWith("lu does not run on a GPU"));
    EXPECT_THAT(refusal_of([&] { this->check(rectangular<double>(4, 3).csr()); }),
                testing::HasSubstr("only square"));
  } else {
    this->check(this->definite(), {Method::cholesky});
    this->check(convection<double>(9, 0.1, 9).csr(), {Method::lu});
    for (const Csr<double>& a :
         {rectangular<double>(70, 23).csr(), rectangular<double>(23, 70).csr()}) {
      this->expect_the_hosts_iterations(a, Method::lsmr, Preconditioner::automatic);
      this->check(a, {Method::lu});
      this->check(a, {Method::qr});
    }
  }
}

TYPED_TEST_P(SolverSuite, XIsAccurateInEachPartWithNoToleranceNamed) {
  const auto expect_accurate = [&](const KnownSystem<double>& system, Method method) {
    const auto [x, report] = this->run(system.a, system.b, {method});
    EXPECT_LE(report.error_estimate.value_or(1), 1e-9) << report.message;
    EXPECT_LE(relative_error(x, system.x), 1e-9) << steps_of(report);
  };
  const int size = TypeParam::kIsDevice ? 3 : 6;
  expect_accurate(weak_link<double>(size, 30), Method::cg);
  expect_accurate(unlike_fields<double>(size + 1, 100), Method::cg);
  if constexpr (!TypeParam::kIsDevice) {
    expect_accurate(unlike_fields<double>(size + 1, 100), Method::bicgstab);
    expect_accurate(line_against_time(5), Method::automatic);
    expect_accurate(line_against_time(5), Method::lu);
  }
}

TYPED_TEST_P(SolverSuite, MovesOnFromAnIndefiniteMatrix) {
  const Csr<double> a =
      Entries<double>(2).add(0, 0, 1).add(1, 1, 1).add(0, 1, 3).add(1, 0, 3).csr();
  EXPECT_EQ(steps_of(this->run(a, {1, -2}, {.preconditioner = Preconditioner::jacobi}).report),
            "cg jacobi indefinite, minres jacobi converged");
}

TYPED_TEST_P(SolverSuite, EliminatesDirichletRows) {
  constexpr int kSize = 40;
  Entries<double> rod(kSize);
  for (int i = 0; i < kSize; ++i) {
    i % 5 == 0 || i + 1 == kSize ? rod.add(i, i, -7)
                                 : rod.add(i, i - 1, -1).add(i, i, 6).add(i, i + 1, -1);
  }
  this->expect_the_hosts_iterations(rod.csr(), Method::cg, Preconditioner::jacobi);
}

// With two rows, some ranks have none, and must weigh them like the others.
TYPED_TEST_P(SolverSuite, HugeRowsHideNoOthers) {
  Csr<double> grid = convection<double>(6, 20, 1).csr();
  for (double& value : grid.values().first(grid.offsets()[1])) value *= 1e14;
  for (const Csr<double>& a :
       {grid, Entries<double>(2).add(0, 0, 1e12).add(0, 1, 1).add(1, 0, 2).add(1, 1, 1).csr()}) {
    const auto wanted = random_vector<double>(a.cols(), 1);
    for (const Method method :
         {Method::bicgstab, TypeParam::kIsDevice ? Method::gmres : Method::lsmr}) {
      const auto [x, report] = this->run(a, product(a, wanted), {method});
      EXPECT_TRUE(report.converged) << report.message;
      EXPECT_LT(largest_difference(x, wanted), 1e-5);
    }
  }
}

TYPED_TEST_P(SolverSuite, SaysWhyItDidNotSolve) {
  const auto b = random_vector<double>(9, 1);
  const auto report_of = [&](double shift, SolverOptions options) {
    options.preconditioner = Preconditioner::jacobi;
    return this->run(diffusion<double>(3, shift).csr(), b, options).report;
  };
  const Report neumann = report_of(0, {});
  EXPECT_EQ(neumann.reason, Reason::singular);
  EXPECT_NEAR(neumann.residual, solved(diffusion<double>(3, 0).csr(), b).report.residual, 1e-9);
  EXPECT_EQ(report_of(-1, {Method::cg}).reason, Reason::indefinite);
  EXPECT_EQ(report_of(-1, {Method::pipelined_cg}).reason, Reason::indefinite);
  EXPECT_EQ(report_of(20, {.max_iterations = 2}).reason, Reason::max_iterations);
  EXPECT_EQ(report_of(20, {.max_memory = 10}).reason, Reason::out_of_memory);
  const Report rounded = report_of(20, {.rtol = 1e-30});
  EXPECT_EQ(rounded.reason, Reason::stagnation);
  EXPECT_LT(rounded.backward_error.value_or(1), 1e-15);
}

TYPED_TEST_P(SolverSuite, TakesAGuessAndCanBeStopped) {
  const Csr<double> a = diffusion<double>(5, 20).csr();
  const auto b = random_vector<double>(25, 1);
  const SolverOptions options = by_residual({Method::cg, Preconditioner::jacobi});
  const auto stopped = this->run(
      a, b, options, {.progress = [](const SolveProgress& now) { return now.iterations < 2; }});
  EXPECT_EQ(stopped.report.reason, Reason::stopped);
  EXPECT_EQ(stopped.report.iterations, 2);
  const auto resumed = this->run(a, b, options, {.guess = stopped.x});
  EXPECT_LE(true_residual(a, b, resumed.x), 1e-8);
  EXPECT_EQ(this->run(a, b, options, {.guess = resumed.x}).report.iterations, 0);
}

TYPED_TEST_P(SolverSuite, SolvesZeroEmptyAndTinySystems) {
  const std::vector<double> zeros(4);
  EXPECT_EQ(this->run(diffusion<double>(2, 1).csr(), zeros, {}, {.guess = {1, 2, 3, 4}}).x, zeros);
  for (const Method method : methods()) {
    const bool is_krylov = method != Method::lsmr && method != Method::cholesky &&
                           method != Method::ldlt && method != Method::lu;
    if (method == Method::qr || (TypeParam::kIsDevice && !is_krylov)) continue;
    EXPECT_TRUE(this->run(Csr<double>(), {}, {method}).report.converged) << name(method);
    EXPECT_THAT(this->run(Entries<double>(1).add(0, 0, 4).csr(), {2}, {method}).x,
                testing::ElementsAre(testing::DoubleEq(0.5)));
  }
}

TYPED_TEST_P(SolverSuite, RefusalsNameThePlace) {
  using testing::HasSubstr;
  std::vector<double> b(36, 1);
  const auto refusal = [&](const Entries<double>& a, const SolverOptions& options) {
    return refusal_of([&] { this->run(a.csr(), b, options); });
  };
  EXPECT_THAT(refusal(diffusion<double>(6, 1).add(35, 0, 1), {Method::cg}),
              AllOf(HasSubstr("not symmetric"), HasSubstr("row 35, column 0 holds 1"),
                    HasSubstr("row 0, column 35 holds 0")));
  EXPECT_THAT(refusal(diffusion<double>(6, 1).add(35, 2, NAN), {}),
              HasSubstr("NaN at row 35, column 2"));
  b[29] = NAN;
  EXPECT_THAT(refusal(diffusion<double>(6, 1), {}), HasSubstr("b holds NaN at row 29"));
}

REGISTER_TYPED_TEST_SUITE_P(SolverSuite, EachKrylovMethodTakesTheIterationsOfOneProcess,
                            EachPreconditionerSolvesOrIsRefusedByName, SolvesInEveryScalarType,
                            FactorsAndSolvesLeastSquaresOnProcessors,
                            XIsAccurateInEachPartWithNoToleranceNamed,
                            MovesOnFromAnIndefiniteMatrix, EliminatesDirichletRows,
                            HugeRowsHideNoOthers, SaysWhyItDidNotSolve, TakesAGuessAndCanBeStopped,
                            SolvesZeroEmptyAndTinySystems, RefusalsNameThePlace);

}  // namespace treadle::test
