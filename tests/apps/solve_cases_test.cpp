// The `solve` cases of tests/data/cases. Those that must be refused are in failure_test.cpp.
#include <gmock/gmock.h>

#include <numeric>

#include <treadle/io/files.hpp>

#include "apps/program.hpp"

namespace treadle::test {
namespace {

class SolveCase : public Program {
 protected:
  Result solve(const std::string& name, Words options = {}) const {
    std::filesystem::remove(path("x.npy"));
    options.insert(options.begin(), {"solve", small_case(name + ".mtx"), "-b",
                                     small_case(name + ".rhs.mtx"), "-o", path("x.npy"), "--json"});
    return run(options);
  }

  std::vector<double> solution() const { return read_vector<double>(path("x.npy")); }

  void expect_solution(const Result& result, const std::vector<double>& x) const {
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(solution(), testing::Pointwise(testing::DoubleNear(1e-6), x)) << result.out;
  }
};

TEST_F(SolveCase, TheAutomaticChoiceSolvesEach) {
  expect_solution(solve("tiny_system"), {1, 2, 3, 4, 5});
  expect_solution(solve("bicgstab_breakdown"), {1, 2, 3, 4});
  expect_solution(solve("ic0_negative_pivot"), {1, 2, 3, 4});
  expect_solution(solve("unsorted_ilu"), {2, -1, 3, 1});
  expect_solution(solve("indefinite"), {1, 2, -1});
  expect_solution(solve("one_triangle"), {1, 2, 3});
  expect_solution(solve("two_rows"), {1, 2});
}

TEST_F(SolveCase, AZeroRightHandSideTakesNoIterationOfAnyMethod) {
  for (const char* method :
       {"auto", "cg", "minres", "gmres", "fgmres", "bicgstab", "lsmr", "cholesky", "lu"}) {
    const Result result = solve("zero_rhs", {"--method", method});
    expect_solution(result, {0, 0, 0, 0});
    EXPECT_EQ(result.number("iterations"), 0) << method;
  }
}

TEST_F(SolveCase, BicgstabSolvesOrNamesItsBreakdown) {
  expect_solution(solve("bicgstab_breakdown", {"--method", "gmres"}), {1, 2, 3, 4});
  const Result result = solve("bicgstab_breakdown", {"--method", "bicgstab", "--precond", "none"});
  if (result.status == 1) {
    EXPECT_EQ(result.text("reason"), "breakdown");
  } else {
    expect_solution(result, {1, 2, 3, 4});
  }
}

TEST_F(SolveCase, ANeumannProblemIsSolvedUpToAConstant) {
  ASSERT_EQ(solve("neumann").status, 0);
  std::vector<double> x = solution();
  const double mean = std::accumulate(x.begin(), x.end(), 0.0) / x.size();
  for (double& value : x) value -= mean;
  EXPECT_THAT(x, testing::Pointwise(testing::DoubleNear(1e-6), {-4, -1, 1, 2, 2, 0}));
}

TEST_F(SolveCase, CholeskyRefusesWhatIsNotDefiniteOrNotSymmetric) {
  for (const auto& [name, cause] :
       {std::pair("indefinite", "not positive definite: the pivot of row"),
        std::pair("one_triangle", "only the lower triangle is stored")}) {
    const Result result = solve(name, {"--method", "cholesky"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, testing::HasSubstr(cause));
    EXPECT_THAT(files(), testing::IsEmpty());
  }
}

TEST_F(SolveCase, LdltReportsTheInertia) {
  const Result result = solve("indefinite", {"--method", "ldlt"});
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(result.text("method"), "ldlt");
  EXPECT_EQ(result.number("inertia/positive"), 2);
  EXPECT_EQ(result.number("inertia/negative"), 1);
  EXPECT_EQ(result.number("inertia/zero"), 0);
}

TEST_F(SolveCase, Ic0ShiftsAndSaysSo) {
  const Result result = solve("ic0_negative_pivot", {"--precond", "ic0"});
  expect_solution(result, {1, 2, 3, 4});
  EXPECT_THAT(result.text("choices/0/detail"), testing::HasSubstr("shift"));
}

TEST_F(SolveCase, AnExactIlu0TakesOneIteration) {
  const Result result = solve("unsorted_ilu", {"--precond", "ilu0", "--rtol=1e-8"});
  expect_solution(result, {2, -1, 3, 1});
  EXPECT_EQ(result.number("iterations"), 1);
}

}  // namespace
}  // namespace treadle::test
