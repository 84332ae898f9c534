#include <gmock/gmock.h>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

template <Scalar T>
Report solve_after(Solver<T>& solver, const Csr<T>& a) {
  solver.update(a);
  const auto b = product(a, random_vector<T>(a.rows(), 11));
  std::vector<T> x(a.rows());
  Report report = solver.solve(b, x);
  EXPECT_LE(true_residual(a, b, x), detail::kIsSingle<T> ? 1e-4 : 1e-8) << report.message;
  return report;
}

template <Scalar T>
void expect_multigrid_kept() {
  const Csr<T> first = diffusion<T>(50, 1e-3, 1).csr();
  Solver<T> solver(first, {.preconditioner = Preconditioner::amg});
  for (const Csr<T>& a : {first, scaled(first, 1000), diffusion<T>(50, 1e-3, 2).csr(),
                          diffusion<T>(50, 0.1, 2).csr()}) {
    const Report report = solve_after(solver, a);
    EXPECT_EQ(steps_of(report), "cg amg converged");
    EXPECT_THAT(report.choices.at(0).why, testing::HasSubstr("kept"));
    EXPECT_LE(report.iterations,
              checked_report(a, {.preconditioner = Preconditioner::amg}).iterations + 3);
  }
}

TEST(Update, KeepsMultigridWhileItServes) {
  expect_multigrid_kept<double>();
  expect_multigrid_kept<float>();
}

TEST(Update, RebuildsWhenIterationsDegrade) {
  const auto layered = [](double along, double across) {
    Entries<double> entries(3600);
    for (int i = 0; i < 3600; ++i) {
      if ((i + 1) % 60 != 0) entries.join(i, i + 1, along);
      if (i + 60 < 3600) entries.join(i, i + 60, across);
    }
    return entries.add(0, 0, 1).csr();
  };
  Solver<double> solver(layered(1, 1e-4), {.preconditioner = Preconditioner::amg});
  solve_after(solver, layered(1, 1e-4));
  const Csr<double> turned = layered(1e-4, 1);
  const Report report = solve_after(solver, turned);
  EXPECT_EQ(steps_of(report), "cg amg too-slow, cg amg converged");
  EXPECT_LT(report.iterations, 45);
}

TEST(Update, FollowsAChangeOfKind) {
  Solver<double> solver(diffusion<double>(100, 1e-4).csr());
  EXPECT_EQ(solve_after(solver, convection<double>(100, 1, 2).csr()).method, Method::bicgstab);
  EXPECT_EQ(solve_after(solver, scaled(diffusion<double>(100, 1e-4).csr(), -1.0)).method,
            Method::cg);
}

TEST(Update, GivesEachPreconditionerTheNewValues) {
  using P = Preconditioner;
  for (const P m : {P::jacobi, P::block_jacobi, P::chebyshev, P::sgs, P::ic0, P::ilu0}) {
    Solver<double> solver(diffusion<double>(9, 1, 1).csr(), {.preconditioner = m});
    const Csr<double> a = scaled(diffusion<double>(9, 0.1, 2).csr(), 50.0);
    EXPECT_EQ(solve_after(solver, a).iterations,
              checked_report(a, {.preconditioner = m}).iterations);
  }
  Solver<double> saddle(saddle_point<double>(20, 1, 0).csr(),
                        by_residual({.preconditioner = P::schur}));
  EXPECT_EQ(solve_after(saddle, saddle_point<double>(20, 3, 0).csr()).iterations, 1);
  const Csr<double> rejoined = saddle_point<double>(20, 3, 0).add(0, 302, 1).add(302, 0, 1).csr();
  EXPECT_EQ(solve_after(saddle, rejoined).iterations, 1);
  EXPECT_TRUE(solve_after(saddle, saddle_point<double>(20, 1e-3, 1).csr()).converged);
  EXPECT_TRUE(solve_after(saddle, saddle_point<double>(20, 1, 0.2).csr()).converged);
}

}  // namespace
}  // namespace treadle::test
