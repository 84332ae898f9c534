// Solves with the transpose or the adjoint, and for blocks of right-hand sides.
#include <gmock/gmock.h>

#include <treadle/direct/factorization.hpp>
#include <treadle/sparse/matrix.hpp>
#include <treadle/sparse/operations.hpp>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

template <Scalar T>
void expect_turned_solves(const Solver<T>& solver, const Csr<T>& a) {
  for (const Operation operation : {Operation::transpose, Operation::adjoint}) {
    Csr<T> turned = transpose(a);
    for (T& value : turned.values())
      value = operation == Operation::adjoint ? detail::conjugate(value) : value;
    const std::vector<T> b = product(turned, random_vector<T>(a.rows(), 2));
    std::vector<T> x(a.rows(), T(NAN));
    const Report report =
        operation == Operation::adjoint ? solver.solve_adjoint(b, x) : solver.solve_transpose(b, x);
    EXPECT_TRUE(report.converged) << report.message;
    EXPECT_LT(true_residual(turned, b, x), 1e-8);
  }
}

TEST(Adjoint, IsSolvedByFactorsAndByIterations) {
  using C = std::complex<double>;
  const Csr<C> a = convection<C>(12, 1, 3).csr();
  for (const Method method : {Method::automatic, Method::lu, Method::gmres})
    expect_turned_solves(Solver<C>(a, {.method = method}), a);
  const Csr<double> negative = scaled(diffusion<double>(8, 1).csr(), -1.0);
  expect_turned_solves(Solver<double>(negative), negative);
  const Csr<double> tall = rectangular<double>(60, 20).csr();
  expect_turned_solves(Solver<double>(tall), tall);

  const Matrix<C> matrix(a);
  const auto times = [&](Operation operation) {
    return [&, operation](std::span<const C> x, std::span<C> y) {
      matrix.multiply(x, y, {.operation = operation});
    };
  };
  expect_turned_solves(
      Solver<C>(LinearOperator<C>{144, 144, times(Operation::plain), times(Operation::adjoint)}),
      a);
  std::vector<C> x(144);
  EXPECT_THAT(refusal_of([&] {
                Solver<C>(LinearOperator<C>{144, 144, times(Operation::plain)})
                    .solve_adjoint(std::vector<C>(144), x);
              }),
              testing::HasSubstr("needs the operator's adjoint"));
}

TEST(Adjoint, SharesTheFactorsAndFollowsAnUpdate) {
  int factorisations = 0;
  const auto count = [&](double share) { factorisations += share > 1 - 1e-9 ? 1 : 0; };
  const Csr<double> first = convection<double>(30, 1, 3).csr();
  Solver<double> solver(first, {.method = Method::lu}, {.on_factoring = count});
  expect_turned_solves(solver, first);
  EXPECT_EQ(factorisations, 1);
  const Csr<double> second = convection<double>(30, 2, -5).csr();
  solver.update(second);
  expect_turned_solves(solver, second);
  EXPECT_EQ(factorisations, 2);
}

TEST(Adjoint, SharesThePreconditionerOfAHermitianMatrix) {
  using C = std::complex<double>;
  const Csr<C> a = diffusion<C>(40, 0.1).csr();
  Solver<C> solver(a, {.preconditioner = Preconditioner::amg});
  expect_turned_solves(solver, a);
  // Only the first solver's set-up can have been kept through an update.
  const Csr<C> doubled = scaled(a, 2.0);
  solver.update(doubled);
  std::vector<C> x(1600);
  EXPECT_THAT(solver.solve_adjoint(random_vector<C>(1600, 1), x).choices.front().why,
              testing::HasSubstr("kept"));
  expect_turned_solves(solver, doubled);
}

TEST(Adjoint, TakesTheAdjointOfTheCallersPreconditioner) {
  const Csr<double> a = convection<double>(8, 1, 3).csr();
  const Factorization<double> factors(a);
  const auto inverse = [&](Operation operation) {
    return [&, operation](std::span<const double> r, std::span<double> z) {
      factors.solve(r, z, {operation});
    };
  };
  SolverHints<double> hints{.preconditioner = inverse(Operation::plain)};
  const std::vector<double> b = random_vector<double>(64, 1);
  std::vector<double> x(64);
  EXPECT_THAT(refusal_of([&] { Solver<double>(a, {}, hints).solve_adjoint(b, x); }),
              testing::HasSubstr("needs the preconditioner's adjoint"));
  hints.adjoint_preconditioner = inverse(Operation::adjoint);
  EXPECT_EQ(Solver<double>(a, by_residual(), hints).solve_adjoint(b, x).iterations, 1);
  EXPECT_LT(true_residual(transpose(a), b, x), 1e-12);
}

TEST(Adjoint, TakesBoundaryRowsWhoseColumnsRemain) {
  const Csr<double> inner = convection<double>(6, 1, 3).csr();
  for (const int fixed : {0, 35}) {
    Entries<double> entries(36);
    for (int i = 0; i < 36; ++i) {
      for (auto k = inner.offsets()[i]; k < inner.offsets()[i + 1]; ++k) {
        if (i != fixed || inner.columns()[k] == i)
          entries.add(i, inner.columns()[k], inner.values()[k]);
      }
    }
    for (const Csr<double>& a : {entries.csr(), transpose(entries.csr())})
      expect_turned_solves(Solver<double>(a, {.method = Method::lu}), a);
  }
}

TEST(Blocks, GiveEachVectorItsSolutionAndReport) {
  const Csr<double> a = convection<double>(8, 1, 3).csr();
  const Solver<double> solver(a);
  std::vector<double> b = random_vector<double>(192, 1);
  std::vector<double> x(b.size());
  const std::vector<Report> reports = solver.solve_block(b, x, 3);
  EXPECT_THAT(reports, testing::AllOf(testing::SizeIs(3),
                                      testing::Each(testing::Field(&Report::converged, true))));
  EXPECT_LT(true_residual<double>(a, {b.begin() + 128, b.end()}, {x.begin() + 128, x.end()}),
            1e-13);

  std::ranges::fill(x, 7);
  b.back() = NAN;
  EXPECT_THAT(refusal_of([&] { solver.solve_block(b, x, 3); }),
              testing::HasSubstr("vector 2 of b holds NaN"));
  EXPECT_THAT(x, testing::Each(7));
}

}  // namespace
}  // namespace treadle::test
