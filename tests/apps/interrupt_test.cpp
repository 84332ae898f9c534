// Ctrl-C during a solve.
#include <gmock/gmock.h>

#include <treadle/io/files.hpp>

#include "apps/program.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;

TEST_F(Program, CtrlCStopsAnIterationAndSaysHowFarItGot) {
  // Left alone, this would take hundreds of thousands of iterations.
  const Result result =
      interrupt_at("iteration", {"solve", "poisson2d:300", "--method", "gmres", "--restart", "1",
                                 "--precond", "none", "--json", "--keep-unsolved", "-o",
                                 path("x.npy"), "--plot", path("p.svg")});
  EXPECT_EQ(result.status, 1);
  EXPECT_FALSE(result.flag("converged"));
  EXPECT_EQ(result.text("reason"), "stopped");
  EXPECT_GT(result.number("iterations"), 0);
  EXPECT_LT(result.number("residual"), 1);
  EXPECT_THAT(result.err, testing::ContainsRegex("interrupted after .* iteration.* residual of"));
  EXPECT_EQ(read_vector<double>(path("x.npy")).size(), 300 * 300);
  EXPECT_THAT(read("p.svg"), HasSubstr("stopped after"));
}

// The factors must take far longer than the second that the program waits.
TEST_F(Program, CtrlCAbandonsAFactorisationAndWritesNothing) {
  if (!std::filesystem::exists("/proc/self/status")) GTEST_SKIP() << "needs /proc";
  const Result result =
      interrupt_at_once({"solve", "poisson3d:70", "--method", "lu", "--json", "--keep-unsolved",
                         "-o", path("x.npy"), "--plot", path("p.svg")});
  EXPECT_EQ(result.status, 1);
  EXPECT_FALSE(result.flag("converged"));
  EXPECT_EQ(result.text("reason"), "stopped");
  EXPECT_EQ(result.text("method"), "lu");
  EXPECT_EQ(result.number("iterations"), 0);
  EXPECT_TRUE(result.is_null("residual"));
  EXPECT_THAT(result.err, HasSubstr("before any iteration"));
  EXPECT_EQ(files(), Words{});
}

}  // namespace
}  // namespace treadle::test
