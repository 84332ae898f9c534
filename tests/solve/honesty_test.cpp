// Systems on which a careless solver claims too much.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;

/// Holds one edge of the grid at `boundary` by a penalty, and compares x with the known solution.
template <Scalar T>
void expect_penalty_rows_solved(T penalty, T boundary, double tolerance) {
  constexpr int kSide = 20;
  Entries<T> entries = diffusion<T>(kSide, 0);
  auto exact = random_vector<T>(kSide * kSide, 1);
  for (int i = 0; i < kSide; ++i) {
    entries.add(i, i, penalty);
    exact[i] = boundary;
  }
  const auto [x, report] = solved(entries.csr(), product(entries.csr(), exact));
  EXPECT_TRUE(report.converged) << penalty << ": " << report.message;
  EXPECT_LT(largest_difference(x, exact), tolerance) << penalty;
  EXPECT_LT(report.iterations, 200) << penalty;
}

TEST(Honesty, PenaltyRowsDoNotHideTheOthers) {
  for (const double boundary : {0.0, 1.7}) {
    for (const double penalty : {1e6, 1e10, 1e20, 1e30, 1e100}) {
      expect_penalty_rows_solved<double>(penalty, boundary, 1e-5);
    }
    for (const float penalty : {1e6f, 1e10f, 1e20f, 1e30f}) {
      expect_penalty_rows_solved<float>(penalty, static_cast<float>(boundary), 0.1);
    }
  }
}

TEST(Honesty, PenaltyRowsMayBeTheMajority) {
  Entries<double> entries = diffusion<double>(20, 0);
  for (int i = 0; i < 350; ++i) entries.add(i, i, 1e12);
  const auto exact = random_vector<double>(400, 1);
  EXPECT_LT(largest_difference(solved(entries.csr(), product(entries.csr(), exact)).x, exact),
            1e-5);
}

TEST(Honesty, HugeCouplingsDoNotHideSmallRowsHoweverManyTheyAre) {
  constexpr int kSmallRows = 5;
  for (const int huge_rows : {2, 150}) {
    for (const double huge : {1e10, 1e20}) {
      Entries<double> entries(huge_rows + kSmallRows);
      for (int i = 0; i < huge_rows; ++i) entries.add(i, i, 2 * huge);
      for (int i = 0; i < huge_rows; i += 2) entries.add(i, i + 1, -huge).add(i + 1, i, -huge);
      for (int i = 0; i < kSmallRows; ++i) entries.add(huge_rows + i, huge_rows + i, 1 + i);
      const std::vector ones(huge_rows + kSmallRows, 1.0);
      const auto [x, report] = solved(entries.csr(), product(entries.csr(), ones));
      EXPECT_TRUE(report.converged) << report.message;
      EXPECT_LT(largest_difference(x, ones), 1e-5) << huge_rows << " rows of " << huge;
    }
  }
}

TEST(Honesty, SaysWhenOnlyThePlainResidualIsSmall) {
  const Csr<double> a = diffusion<double>(10, 0).add(0, 0, 1e20).csr();
  const auto b = product(a, random_vector<double>(100, 2));
  const Report report =
      solved(a, b, by_residual({.preconditioner = Preconditioner::jacobi, .max_iterations = 3}))
          .report;
  EXPECT_LT(report.residual, 1e-8);
  EXPECT_FALSE(report.converged);
  EXPECT_THAT(report.message, HasSubstr("once the huge rows are scaled down"));
}

TEST(Honesty, OrdinarySystemsStopAsSoonAsThePlainResidualIsSmall) {
  const Csr<double> a = diffusion<double>(30, 0.01).csr();
  const Report report = solved(a, random_vector<double>(900, 3), by_residual({Method::cg})).report;
  EXPECT_EQ(std::ranges::count_if(report.history, [](double r) { return r <= 1e-8; }), 1);
}

TEST(Honesty, RestartsWhenTheRecurrenceHasDrifted) {
  const Csr<double> a = diffusion<double>(15, 0.1).csr();
  const auto b = random_vector<double>(225, 4);
  auto x = random_vector<double>(225, 5);
  for (double& value : x) value *= 1e12;
  const Report report =
      Solver<double>(a, by_residual({Method::cg})).solve(b, x, {.x_is_guess = true});
  EXPECT_GT(std::ranges::count_if(report.history, [](double r) { return r <= 1e-8; }), 1);
  EXPECT_TRUE(report.converged);
  EXPECT_LE(true_residual(a, b, x), 1e-8);
}

TEST(Honesty, ReportsStagnationBelowWhatRoundingAllows) {
  const Csr<double> a = diffusion<double>(15, 1e-4).csr();
  const auto b = random_vector<double>(225, 6);
  for (const double rtol : {1e-14, 0.0}) {
    const auto [x, report] = solved(a, b, {.rtol = rtol});
    EXPECT_EQ(report.reason, Reason::stagnation);
    EXPECT_LT(report.iterations, 600);
    EXPECT_LT(true_residual(a, b, x), 1e-10);
    EXPECT_THAT(report.message, HasSubstr("backward error"));
    EXPECT_LT(report.backward_error.value_or(1), 1e-15);
    EXPECT_NE(report.method, Method::lu);
  }
}

TEST(Honesty, ConvergedInSinglePrecisionHoldsInExactArithmetic) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const Csr<float> a = diffusion<float>(2 + seed % 4, 1e-4f * (1 + seed % 50), seed).csr();
    const auto b = random_vector<float>(a.rows(), seed);
    const auto [x, report] = solved(a, b, {.rtol = 1e-4});
    EXPECT_EQ(report.converged, true_residual(a, b, x) <= 1e-4) << seed;
  }
}

TEST(Honesty, KeepsToTheIterationLimit) {
  const Csr<double> a = diffusion<double>(60, 0.01).csr();
  const auto b = random_vector<double>(3600, 7);
  for (const int limit : {0, 1, 9}) {
    const auto [x, report] = solved(a, b, {.max_iterations = limit});
    EXPECT_EQ(report.reason, Reason::max_iterations);
    EXPECT_EQ(report.iterations, limit);
    EXPECT_NEAR(report.residual, true_residual(a, b, x), 1e-12);
  }
}

TEST(Honesty, SolvesConsistentSingularSystemsAndReportsTheOthers) {
  for (const auto preconditioner : {Preconditioner::none, Preconditioner::jacobi}) {
    for (const int side : {2, 7, 40}) {
      const Csr<double> a = diffusion<double>(side, 0).csr();
      auto b = product(a, random_vector<double>(a.rows(), 8));
      const auto [x, report] = solved(a, b, {.preconditioner = preconditioner});
      EXPECT_TRUE(report.converged) << report.message;
      EXPECT_LE(true_residual(a, b, x), 1e-8);

      b[0] += 1;
      const Report inconsistent = solved(a, b, {.preconditioner = preconditioner}).report;
      EXPECT_EQ(inconsistent.reason, Reason::singular) << inconsistent.message;
    }
  }
}

TEST(Honesty, AnInconsistentNeumannProblemGetsTheLeastResidual) {
  const Csr<double> a = diffusion<double>(30, 0).csr();
  auto b = product(a, random_vector<double>(900, 8));
  for (double& value : b) value += 0.5;
  const auto [x, report] = solved(a, b);
  const double least = 0.5 * 30 / std::sqrt(std::inner_product(b.begin(), b.end(), b.begin(), 0.0));
  EXPECT_EQ(report.reason, Reason::singular);
  EXPECT_NEAR(report.residual, least, 1e-12);
  EXPECT_NEAR(true_residual(a, b, x), least, 1e-12);
}

TEST(Honesty, ARightHandSideInTheNullSpaceTakesNoIteration) {
  const auto [x, report] = solved(diffusion<double>(30, 0).csr(), std::vector(900, 0.1));
  EXPECT_EQ(report.reason, Reason::singular);
  EXPECT_EQ(report.iterations, 0);
  EXPECT_DOUBLE_EQ(report.residual, 1);
}

TEST(Honesty, BlamesMemoryWhereOnlyThatRulesOutMinres) {
  const SolverOptions cramped{.max_memory = 6 * 1600 * sizeof(double)};
  const Report report =
      solved(diffusion<double>(40, -2).csr(), random_vector<double>(1600, 1), cramped).report;
  EXPECT_EQ(report.reason, Reason::out_of_memory) << steps_of(report);
  EXPECT_EQ(report.method, Method::cg);
}

TEST(Honesty, FindsNullSpacesThatAreNotConstant) {
  for (const int side : {3, 12, 45}) {
    for (const double wind : {0.0, 0.3}) {
      // Scaling rows and columns hides the null vector, and the wind spoils symmetry.
      Csr<double> a = diffusion<double>(side, 0).csr();
      const auto factors = random_vector<double>(a.rows(), 4);
      for (int i = 0; i < a.rows(); ++i) {
        for (auto k = a.offsets()[i]; k < a.offsets()[i + 1]; ++k) {
          a.values()[k] *= (factors[i] + wind * (i % 2)) * factors[a.columns()[k]];
        }
      }
      checked_report(a);
      const auto b = random_vector<double>(a.rows(), 5);
      const auto [x, report] = solved(a, b);
      EXPECT_EQ(report.reason, Reason::singular) << steps_of(report);
      EXPECT_LE(true_residual(a, b, x), 1 + 1e-12) << steps_of(report);
    }
  }
}

TEST(Honesty, ARowOfZerosNeedsAZeroInB) {
  const Csr<double> a = Entries<double>(3).add(0, 0, 1e30).add(1, 1, 2).csr();
  EXPECT_LT(largest_difference(solved<double>(a, {1e30, 4, 0}).x, {1, 2, 0}), 1e-12);
  EXPECT_FALSE(solved<double>(a, {1e30, 4, 1}).report.converged);
  EXPECT_EQ(solved<double>(Entries<double>(2).csr(), {1, 1}).report.reason, Reason::singular);
}

TEST(Honesty, ReportsIndefiniteMatrices) {
  const auto b = random_vector<double>(100, 9);
  for (const Csr<double>& a :
       {diffusion<double>(10, -1).csr(), diffusion<double>(10, 1).add(5, 5, -15).csr()}) {
    const auto [x, report] = solved(a, b, {.method = Method::cg});
    EXPECT_EQ(report.reason, Reason::indefinite);
    EXPECT_NEAR(report.residual / true_residual(a, b, x), 1, 1e-12);
  }
}

TEST(Honesty, ASolutionOutOfRangeIsNotConverged) {
  EXPECT_EQ(solved<double>(Entries<double>(1).add(0, 0, 1e-200).csr(), {1e200}).report.reason,
            Reason::overflow);
  EXPECT_EQ(solved<float>(Entries<float>(1).add(0, 0, 1e-30f).csr(), {1e30f}).report.reason,
            Reason::overflow);
  EXPECT_FALSE(
      solved<double>(Entries<double>(1).add(0, 0, 1e200).csr(), {1e-200}).report.converged);
  EXPECT_FALSE(solved<float>(Entries<float>(1).add(0, 0, 1e30f).csr(), {1e-30f}).report.converged);
}

TEST(Honesty, APartThatUnderflowsDoesNotFailTheRest) {
  for (const Method method : {Method::automatic, Method::cg, Method::gmres, Method::lu}) {
    Entries<double> a(4);
    a.add(0, 0, 3).add(1, 1, 1e30).add(2, 2, 3).add(3, 3, 7).join(2, 3, 1);
    const auto [x, report] = solved<double>(a.csr(), {3, 1e-300, 1e-320, 0}, {method});
    EXPECT_TRUE(report.converged) << name(method) << ": " << report.message;
    EXPECT_NEAR(x[0], 1, 1e-15);
    EXPECT_LT(std::abs(x[1]) + std::abs(x[2]) + std::abs(x[3]), 1e-307);
  }
}

}  // namespace
}  // namespace treadle::test
