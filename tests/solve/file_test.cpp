// The small cases, and matrices from applications.
#include <gmock/gmock.h>

#include <filesystem>
#include <numeric>

#include <treadle/io/files.hpp>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

Solution<double> solved_case(const std::string& name) {
  const std::string stem = TREADLE_TEST_DATA "/cases/" + name;
  return solved(read_matrix<double>(stem + ".mtx"), read_vector<double>(stem + ".rhs.mtx"));
}

TEST(Cases, HaveTheirSolutions) {
  const std::vector<std::pair<std::string, std::vector<double>>> cases = {
      {"zero_rhs", {0, 0, 0, 0}},
      {"tiny_system", {1, 2, 3, 4, 5}},
      {"ic0_negative_pivot", {1, 2, 3, 4}},
      {"two_rows", {1, 2}}};
  for (const auto& [name, exact] : cases) {
    const auto [x, report] = solved_case(name);
    EXPECT_TRUE(report.converged) << name;
    EXPECT_LT(largest_difference(x, exact), 1e-12) << name;
  }
}

TEST(Cases, NeumannIsSolvedUpToAConstant) {
  auto [x, report] = solved_case("neumann");
  const double mean = std::reduce(x.begin(), x.end()) / 6;
  for (double& value : x) value -= mean;
  EXPECT_TRUE(report.converged);
  EXPECT_LT(largest_difference(x, {-4, -1, 1, 2, 2, 0}), 1e-12);
}

TEST(Cases, FailuresAreNamed) {
  EXPECT_EQ(solved_case("neumann_inconsistent").report.reason, Reason::singular);
  EXPECT_EQ(solved_case("indefinite").report.reason, Reason::indefinite);
}

class RealMatrix : public testing::TestWithParam<const char*> {};

TEST_P(RealMatrix, IsSolved) {
  const auto path = std::filesystem::path(TREADLE_SHARED_DIR) / "matrices" / GetParam();
  if (!exists(path)) GTEST_SKIP() << path << " is absent";
  const Csr<double> a = read_matrix<double>(path);
  const auto b = product(a, random_vector<double>(a.rows(), 1));
  const auto [x, report] = solved(a, b);
  EXPECT_TRUE(report.converged) << report.message;
  EXPECT_LE(true_residual(a, b, x), 1e-8);
}

INSTANTIATE_TEST_SUITE_P(Shared, RealMatrix,
                         testing::Values("1138_bus.tar.gz", "bcsstk14.mtx.gz", "bcsstk16.mtx.gz",
                                         "evsl_B.mtx.gz", "ex10hs.mtx.gz", "s3rmt3m3.mtx.gz"));

}  // namespace
}  // namespace treadle::test
