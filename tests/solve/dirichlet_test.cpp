// Dirichlet conditions as scikit-fem's `enforce` and `penalize` apply them, against `condense`.
#include <gmock/gmock.h>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

constexpr int kGridSide = 60;
constexpr int kGridRows = kGridSide * kGridSide;

/// The first line of the grid is held at `held`.
struct Dirichlet {
  Csr<double> a;
  std::vector<double> load = random_vector<double>(kGridRows, 1);
  std::vector<double> held = random_vector<double>(kGridSide, 2);

  template <class Visit>
  void for_entries(const Visit& visit) const {
    for (int i = 0; i < kGridRows; ++i) {
      for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k)
        visit(i, a.columns()[k], a.values()[k]);
    }
  }

  std::vector<double> condensed() const {
    Entries<double> inner(kGridRows - kGridSide);
    std::vector<double> b(load.begin() + kGridSide, load.end());
    for_entries([&](int i, int j, double value) {
      if (i < kGridSide) return;
      if (j < kGridSide) b[i - kGridSide] -= value * held[j];
      if (j >= kGridSide) inner.add(i - kGridSide, j - kGridSide, value);
    });
    std::vector<double> x = solved(inner.csr(), b, {.method = Method::lu}).x;
    x.insert(x.begin(), held.begin(), held.end());
    return x;
  }

  /// The boundary's rows get `diagonal`, and `rest` times their other entries.
  Report expect_solved(double diagonal, std::optional<double> rest,
                       const SolverOptions& options = {}) const {
    Entries<double> entries(kGridRows);
    for_entries([&](int i, int j, double value) {
      if (i >= kGridSide || i == j) {
        entries.add(i, j, i >= kGridSide ? value : diagonal);
      } else if (rest) {
        entries.add(i, j, *rest * value);
      }
    });
    std::vector<double> b = load;
    for (int i = 0; i < kGridSide; ++i) b[i] = diagonal * held[i];
    auto [x, report] = solved(entries.csr(), b, options);
    const std::vector<double> exact = condensed();
    EXPECT_TRUE(report.converged) << report.message;
    EXPECT_LT(largest_difference(x, exact),
              1e-5 * largest_difference(exact, std::vector(kGridRows, 0.0)))
        << diagonal << ": " << steps_of(report);
    return std::move(report);
  }
};

TEST(Dirichlet, EnforcedRowsStillGetConjugateGradients) {
  for (const double size : {1.0, -1.0, 1e-12, 1e12}) {
    Dirichlet problem{scaled(diffusion<double>(kGridSide, 0).csr(), size)};
    for (double& value : problem.load) value *= size;
    for (const std::optional<double> zeros : {std::optional(0.0), std::optional<double>()}) {
      const Report report = problem.expect_solved(1, zeros);
      EXPECT_EQ(report.method, Method::cg) << steps_of(report);
      EXPECT_THAT(report.findings.at(0), testing::HasSubstr("eliminated first: 60 of 3600"));
    }
    problem.expect_solved(1e30, 0, {.method = Method::cg, .preconditioner = Preconditioner::ic0});
  }
}

TEST(Dirichlet, LightRowsLeaveTheSolutionAndSayWhyItsResidualIsLarge) {
  for (const double size : {1e11, 1e14, 1e18}) {
    Entries<double> rod(50);
    for (int i = 1; i < 49; ++i) rod.add(i, i - 1, -size).add(i, i, 2 * size).add(i, i + 1, -size);
    std::vector<double> b(50);
    std::vector<double> exact(50);
    b[49] = 0.1;
    for (int i = 0; i < 50; ++i) exact[i] = 0.1 * i / 49;
    const Csr<double> a = rod.add(0, 0, 1).add(49, 49, 1).csr();
    EXPECT_TRUE(solved(a, b).report.converged);
    const auto [x, report] = solved(a, b, by_residual());
    EXPECT_EQ(report.reason, Reason::stagnation) << steps_of(report);
    EXPECT_THAT(report.message, testing::HasSubstr("boundary rows are much smaller"));
    EXPECT_LT(largest_difference(x, exact), 1e-12);
  }
}

TEST(Dirichlet, PenaltiesHideNothingFromAnyMethod) {
  using enum Method;
  const Dirichlet symmetric{diffusion<double>(kGridSide, 0).csr()};
  const Dirichlet windy{convection<double>(kGridSide, 0.01, 0.05).csr()};
  for (const double penalty : {1e10, 1e30}) {
    EXPECT_EQ(symmetric.expect_solved(penalty, 1).method, cg);
    windy.expect_solved(penalty, 1);
    for (const auto m : {Preconditioner::jacobi, Preconditioner::amg}) {
      for (const Method method : {cg, minres}) {
        symmetric.expect_solved(penalty, 1, {.method = method, .preconditioner = m});
      }
      for (const Method method : {gmres, bicgstab}) {
        windy.expect_solved(penalty, 1, {.method = method, .preconditioner = m});
      }
    }
  }
}

}  // namespace
}  // namespace treadle::test
