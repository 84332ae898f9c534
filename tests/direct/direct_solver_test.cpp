#include <optional>
#include <vector>

#include <gtest/gtest.h>

#include "core/failures.hpp"
#include "direct/methods/direct_solver.hpp"
#include "solve/systems.hpp"

namespace treadle::test {
namespace {

namespace factorizations {

using detail::Declined;
using detail::DistCsr;
using detail::rows_of;
using detail::Team;

std::vector<double> solution_by(const detail::DirectSolver<double>& factors,
                                const std::vector<double>& b) {
  std::vector<double> x(factors.rows());
  factors.apply(b.data(), x.data());
  return x;
}

template <class Work>
std::optional<Declined::Cause> cause_of(const Work& work) try {
  work();
  return std::nullopt;
} catch (const Declined& refusal) {
  return refusal.cause();
}

TEST(DirectSolver, EachAnalysesFactorsAndSolves) {
  const auto expect_inverse = [](detail::DirectFactory<double> make, const Csr<double>& a) {
    const auto factors = make(DistCsr<double>(rows_of(a)), {.team = Team(1), .is_hermitian = true});
    const detail::FactorCost cost = factors->analyse();
    EXPECT_GE(cost.entries, a.cols());
    EXPECT_GE(cost.operations, cost.entries);
    EXPECT_GE(cost.bytes, sizeof(double) * cost.entries);
    EXPECT_EQ(cause_of([&] { check_affordable(cost, {.budget = cost.cycles / 2}); }),
              Declined::Cause::time);
    EXPECT_EQ(cause_of([&] { check_affordable(cost, {.max_memory = 100}); }),
              Declined::Cause::size);
    factors->factor();
    const auto x = random_vector<double>(a.cols(), 1);
    EXPECT_LT(largest_difference(solution_by(*factors, product(a, x)), x), 1e-8);
  };
  expect_inverse(detail::make_cholesky, diffusion<double>(9, 1).csr());
  expect_inverse(detail::make_ldlt, saddle_point<double>(5, 1, 1).csr());
  expect_inverse(detail::make_lu, convection<double>(9, 1, 3).csr());
  expect_inverse(detail::make_lu, rectangular<double>(40, 12).csr());
  expect_inverse(detail::make_qr, rectangular<double>(40, 12).csr());
}

TEST(DirectSolver, CholeskyRefactorsOnlyItsOwnPattern) {
  const Csr<double> first = diffusion<double>(9, 1).csr();
  const auto factors = detail::make_cholesky(DistCsr<double>(rows_of(first)), {Team(1)});
  factors->analyse();
  factors->factor();
  const Csr<double> second = diffusion<double>(9, 2, 5).csr();
  ASSERT_TRUE(factors->refactor(DistCsr<double>(rows_of(second))));
  const auto b = random_vector<double>(81, 1);
  EXPECT_LT(true_residual(second, b, solution_by(*factors, b)), 1e-14);
  EXPECT_FALSE(factors->refactor(
      DistCsr<double>(diffusion<double>(9, 1).add(0, 80, 0.1).add(80, 0, 0.1).csr())));
}

TEST(DirectSolver, QrDeclinesARankThatIsNotFull) {
  const Csr<double> a =
      Entries<double>(3, 2).add(0, 0, 1).add(0, 1, 2).add(2, 0, 2).add(2, 1, 4).csr();
  const auto factors = detail::make_qr(DistCsr<double>(rows_of(a)), {Team(1)});
  factors->analyse();
  EXPECT_EQ(cause_of([&] { factors->factor(); }), Declined::Cause::rank);
}

}  // namespace factorizations

}  // namespace

}  // namespace treadle::test
