// The caller's own operator and preconditioner.
#include <gmock/gmock.h>

#include <algorithm>

#include <treadle/core/error.hpp>
#include <treadle/sparse/matrix.hpp>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

LinearOperator<double> operator_of(const Csr<double>& a, bool hermitian) {
  const auto matrix = std::make_shared<Matrix<double>>(a);
  const auto map = [=](Operation operation) {
    return [=](std::span<const double> x, std::span<double> y) {
      matrix->multiply(x, y, {.operation = operation});
    };
  };
  return {a.rows(), a.cols(), map(Operation::plain), map(Operation::adjoint), hermitian};
}

std::string steps_by_operator(const Csr<double>& a, bool hermitian, Method method) {
  const auto b = product(a, random_vector<double>(a.cols(), 1));
  std::vector<double> x(a.cols());
  const Report report = Solver<double>(operator_of(a, hermitian), {.method = method}).solve(b, x);
  EXPECT_LE(true_residual(a, b, x), 1e-8) << report.message;
  return steps_of(report);
}

TEST(Operator, IsSolvedByEachKrylovMethod) {
  using enum Method;
  const Csr<double> definite = scaled(diffusion<double>(10, 0.5).csr(), -1e100);
  for (const Method method : {cg, minres, gmres, fgmres, bicgstab, lsmr}) {
    EXPECT_EQ(steps_by_operator(definite, true, method),
              std::string(name(method)) + " none converged");
  }
  EXPECT_EQ(steps_by_operator(diffusion<double>(10, -1).csr(), true, automatic),
            "cg none indefinite, minres none converged");
  EXPECT_EQ(steps_by_operator(convection<double>(10, 1, 1).csr(), false, automatic),
            "bicgstab none converged");
  EXPECT_EQ(steps_by_operator(rectangular<double>(50, 20).csr(), false, automatic),
            "lsmr none converged");
}

TEST(Operator, RefusesWhatNeedsMore) {
  LinearOperator<double> a = operator_of(diffusion<double>(2, 1).csr(), false);
  a.adjoint = nullptr;
  for (const Method method : {Method::cg, Method::lsmr, Method::lu}) {
    EXPECT_THROW(Solver<double>(a, {.method = method}), Error) << name(method);
  }
  EXPECT_THROW(Solver<double>(a, {.preconditioner = Preconditioner::jacobi}), Error);
  EXPECT_THROW(Solver<double>(LinearOperator<double>{.rows = 1, .cols = 1}), Error);
  EXPECT_THROW(Solver<double>(a).update(diffusion<double>(2, 3).csr()), Error);
}

TEST(Operator, TheCallersPreconditionerMayHaveAnySize) {
  using enum Method;
  const Csr<double> a = diffusion<double>(12, 0.01).csr();
  const Solver<double> exact(a, {.method = lu});
  const SolverHints<double> hints{
      .preconditioner = [&](std::span<const double> r, std::span<double> z) {
        exact.solve(r, z);
        for (double& value : z) value *= 1e-20;
      }};
  for (const Method method : {automatic, cg, minres, gmres, fgmres, bicgstab}) {
    const Report report = checked_report(a, by_residual({method}), hints);
    EXPECT_EQ(report.preconditioner, Preconditioner::custom);
    EXPECT_EQ(report.iterations, 1) << name(method);
  }
}

TEST(Operator, APreconditionerThatGivesNanLeavesAFiniteX) {
  using enum Method;
  const SolverHints<double> hints{
      .preconditioner = [](std::span<const double>, std::span<double> z) {
        std::ranges::fill(z, NAN);
      }};
  for (const Method method : {automatic, cg, minres, gmres, fgmres, bicgstab, lsmr}) {
    const auto [x, report] =
        solved<double>(diffusion<double>(2, 1).csr(), {1, 2, 3, 4}, {.method = method}, hints);
    EXPECT_FALSE(report.converged) << name(method);
    EXPECT_THAT(x, testing::Each(0)) << name(method);
  }
}

}  // namespace
}  // namespace treadle::test
