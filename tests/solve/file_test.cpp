// The small cases, and matrices from applications.
#include <gmock/gmock.h>

#include <filesystem>
#include <numeric>

#include <treadle/io/files.hpp>

#include "solve/systems.hpp"

namespace treadle::test {
namespace {

Solution<double> solved_case(const std::string& name, const SolverOptions& options = {}) {
  const std::string stem = TREADLE_TEST_DATA "/cases/" + name;
  return solved(read_matrix<double>(stem + ".mtx"), read_vector<double>(stem + ".rhs.mtx"),
                options);
}

TEST(Cases, HaveTheirSolutions) {
  const std::vector<std::pair<std::string, std::vector<double>>> cases = {
      {"zero_rhs", {0, 0, 0, 0}},           {"tiny_system", {1, 2, 3, 4, 5}},
      {"ic0_negative_pivot", {1, 2, 3, 4}}, {"bicgstab_breakdown", {1, 2, 3, 4}},
      {"unsorted_ilu", {2, -1, 3, 1}},      {"indefinite", {1, 2, -1}},
      {"one_triangle", {1, 2, 3}},          {"two_rows", {1, 2}}};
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
  const Report inconsistent = solved_case("neumann_inconsistent").report;
  EXPECT_EQ(inconsistent.reason, Reason::singular);
  EXPECT_NEAR(inconsistent.residual, 0.5477, 1e-4);
  EXPECT_EQ(solved_case("indefinite", {.method = Method::cg}).report.reason, Reason::indefinite);
  const SolverOptions bare{.method = Method::bicgstab, .preconditioner = Preconditioner::none};
  EXPECT_THAT(solved_case("bicgstab_breakdown", bare).report.reason,
              testing::AnyOf(Reason::converged, Reason::breakdown));
}

TEST(Cases, IncompleteFactorsAreExactOrSayThatTheyShift) {
  const Report exact =
      solved_case("unsorted_ilu", by_residual({.preconditioner = Preconditioner::ilu0})).report;
  EXPECT_EQ(exact.iterations, 1);
  const auto [x, shifted] =
      solved_case("ic0_negative_pivot", {.preconditioner = Preconditioner::ic0});
  EXPECT_LT(largest_difference(x, {1, 2, 3, 4}), 1e-7);
  EXPECT_THAT(shifted.choices.at(0).detail, testing::HasSubstr("shift"));
}

class RealMatrix : public testing::TestWithParam<const char*> {};

TEST_P(RealMatrix, IsSolved) {
  const auto path = std::filesystem::path(TREADLE_SHARED_DIR) / "matrices" / GetParam();
  if (!exists(path)) GTEST_SKIP() << path << " is absent";
  if (path.stem() == "young1c.mtx") {
    checked_report(read_matrix<std::complex<double>>(path));
  } else {
    // Some would be solved in the end even after a poor choice.
    EXPECT_LT(checked_report(read_matrix<double>(path)).iterations, 1000);
  }
}

INSTANTIATE_TEST_SUITE_P(Shared, RealMatrix,
                         testing::Values("1138_bus.tar.gz", "ACTIVSg200_kkt.mtx.gz",
                                         "Groebner_id2003_aug.mtx.gz", "add32.mtx.gz",
                                         "arrow.mtx.gz", "bayer10.mtx.gz", "bcsstk14.mtx.gz",
                                         "bcsstk16.mtx.gz", "cavity14.tar.gz", "dw4096.mtx.gz",
                                         "evsl_B.mtx.gz", "ex10hs.mtx.gz", "liswet1_3x3_K10.mtx.gz",
                                         "lp_e226.mtx.gz", "microgrid_jacobian.mtx.gz",
                                         "s3rmt3m3.mtx.gz", "stcqp1_2x2_K10.mtx.gz",
                                         "young1c.mtx.gz"));

}  // namespace
}  // namespace treadle::test
