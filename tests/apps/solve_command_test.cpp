// The options of `solve`, and what it says.
#include <gmock/gmock.h>

#include <sstream>

#include <treadle/io/files.hpp>

#include "apps/program.hpp"

namespace treadle::test {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Program, SolveDefaultsToASolutionOfOnes) {
  const Result result = run({"solve", "poisson3d:8", "-o", path("x.npy"), "--json"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.err, "");
  EXPECT_TRUE(result.flag("converged"));
  EXPECT_EQ(result.text("reason"), "converged");
  EXPECT_NE(result.text("method"), "auto");
  EXPECT_NE(result.text("preconditioner"), "auto");
  EXPECT_FALSE(result.has("normal_residual"));
  EXPECT_EQ(result.text("b"), "A times ones");
  EXPECT_LE(result.number("residual"), 1e-8);
  EXPECT_FALSE(result.is_null("setup_seconds"));
  EXPECT_FALSE(result.is_null("solve_seconds"));
  EXPECT_THAT(read_vector<double>(path("x.npy")),
              AllOf(testing::SizeIs(512), Each(DoubleNear(1, 1e-7))));
}

TEST_F(Program, SolveTakesItsOptions) {
  const Result loose = run(
      {"solve", "poisson2d:30", "--method", "cg", "--precond", "none", "--rtol", "1e-2", "--json"});
  EXPECT_EQ(loose.text("preconditioner"), "none");
  EXPECT_THAT(loose.number("residual"), AllOf(testing::Gt(1e-3), testing::Le(1e-2)));
  const Result guessed =
      run({"solve", small_case("two_rows.mtx"), "-b", small_case("two_rows.rhs.mtx"), "--x0",
           write("x0.txt", "1\n2\n"), "--json"});
  EXPECT_EQ(guessed.number("iterations"), 0);
}

TEST_F(Program, SolveTakesEveryMethodByName) {
  for (const char* method :
       {"cg", "minres", "gmres", "fgmres", "bicgstab", "lsmr", "cholesky", "lu"}) {
    const Result result = run({"solve", "poisson2d:12", "--method", method, "--json"});
    ASSERT_EQ(result.status, 0) << method << result.err;
    EXPECT_EQ(result.text("method"), method);
  }
}

TEST_F(Program, SolveTakesEveryPreconditionerByName) {
  const std::string saddle = write("saddle.mtx",
                                   "%%MatrixMarket matrix coordinate real symmetric\n3 3 5\n"
                                   "1 1 2\n2 1 -1\n2 2 3\n3 1 1\n3 2 1\n");
  for (const std::string preconditioner :
       {"none", "jacobi", "block-jacobi", "chebyshev", "sgs", "ic0", "ilu0", "amg", "schur"}) {
    const Result result = run({"solve", preconditioner == "schur" ? saddle : "poisson2d:12",
                               "--precond", preconditioner, "--json"});
    ASSERT_EQ(result.status, 0) << preconditioner << result.err;
    EXPECT_EQ(result.text("preconditioner"), preconditioner);
  }
}

TEST_F(Program, AShortRestartCostsIterations) {
  const auto iterations = [&](const std::string& restart) {
    return run({"solve", "poisson2d:12", "--method", "gmres", "--precond", "none", "--restart",
                restart, "--json"})
        .number("iterations");
  };
  EXPECT_GT(iterations("2"), 2 * iterations("100"));
}

TEST_F(Program, NearNullVectorsReachMultigrid) {
  std::string ones;
  std::string ramp;
  for (int i = 0; i < 60 * 60; ++i) {
    ones += "1\n";
    ramp += std::to_string(i % 60) + "\n";
  }
  const Result plain = run({"solve", "poisson2d:60", "--precond", "amg", "--json"});
  const Result hinted =
      run({"solve", "--near-null", write("ones.txt", ones), "--near-null", write("ramp.txt", ramp),
           "poisson2d:60", "--precond", "amg", "--json"});
  EXPECT_EQ(hinted.status, 0) << hinted.err;
  EXPECT_NE(hinted.text("choices/0/detail"), plain.text("choices/0/detail"));
}

TEST_F(Program, CoordinatesReachMultigrid) {
  const auto solve_with = [&](const std::string& name, const std::string& points) {
    return run({"solve", "poisson2d:2", "--precond", "amg", "--coordinates", write(name, points),
                "--json"});
  };
  for (const Result& result :
       {solve_with("plain.txt", "0 0\n2 0.5\n"), solve_with("named.csv", "x,y\n0,0\n2,0.5\n")}) {
    EXPECT_THAT(result.text("choices/0/detail"), HasSubstr("2 unknowns a node and rigid motions"));
    EXPECT_GE(result.number("choices/0/seconds"), 0);
  }
  EXPECT_THAT(solve_with("three.txt", "0 0\n2 0\n2 1\n").err, HasSubstr("3 points for 4 unknowns"));
  EXPECT_THAT(solve_with("wide.txt", "5 0 0 0\n7 1 0 0\n").err, HasSubstr("up to 3 real"));
}

TEST_F(Program, MaxMemoryTakesUnits) {
  const auto with_memory = [&](const std::string& size) {
    return run({"solve", "poisson2d:60", "--method", "lu", "--max-memory", size, "--json"});
  };
  for (const char* size : {"500000000", "500M", "2G", "1.5GB", "2GiB", "0.5 gb", "1T", "1e9"}) {
    EXPECT_EQ(with_memory(size).status, 0) << size;
  }
  for (const char* size : {"500", "500B", "2k", "2KiB", "0.01M"}) {
    const Result result = with_memory(size);
    EXPECT_EQ(result.status, 1) << size;
    EXPECT_EQ(result.text("reason"), "out-of-memory") << size;
    EXPECT_TRUE(result.flag("choices/0/skipped")) << size;
  }
}

TEST_F(Program, ATallSystemIsJudgedOnTheNormalEquations) {
  const std::string a =
      write("a.mtx", "%%MatrixMarket matrix array real general\n3 2\n1\n1\n1\n0\n1\n2\n");
  const std::string b = write("b.txt", "0\n3\n0\n");
  const Result result = run({"solve", a, "-b", b, "-o", path("x.txt"), "--json"});
  EXPECT_EQ(result.status, 0);
  EXPECT_NEAR(result.number("residual"), 0.8165, 1e-4);
  EXPECT_LE(result.number("normal_residual"), 1e-8);
  EXPECT_THAT(read_vector<double>(path("x.txt")),
              ElementsAre(DoubleNear(1, 1e-7), DoubleNear(0, 1e-7)));
  EXPECT_THAT(run({"solve", a, "-b", b, "--rtol=1e-8"}).out,
              HasSubstr("judged on the normal equations"));
}

TEST_F(Program, AWideSystemHasAValueForEachColumn) {
  write("a.mtx", "%%MatrixMarket matrix array real general\n1 3\n1\n2\n3\n");
  EXPECT_EQ(run({"solve", path("a.mtx"), "--x0", write("x0.txt", "0\n0\n0\n"), "-o", path("x.txt")})
                .status,
            0);
  const auto x = read_vector<double>(path("x.txt"));
  ASSERT_EQ(x.size(), 3);
  EXPECT_NEAR(x[0] + 2 * x[1] + 3 * x[2], 6, 1e-7);
}

TEST_F(Program, JsonListsFindingsAndChoices) {
  const Result result = run({"solve", "poisson2d:30", "--json"});
  EXPECT_NE(result.text("findings/0"), "");
  const std::string last = "choices/" + std::to_string(result.size("choices") - 1) + "/";
  for (const std::string key : {"method", "preconditioner", "reason"}) {
    EXPECT_EQ(result.text(last + key), result.text(key));
  }
  EXPECT_EQ(result.number(last + "residual"), result.number("residual"));
  EXPECT_GT(result.number(last + "iterations"), 0);
  EXPECT_FALSE(result.flag(last + "skipped"));
  EXPECT_NE(result.text(last + "why"), "");
}

TEST_F(Program, TheSummaryWrapsItsSentencesAndLosesNoWord) {
  Words arguments{"solve", "poisson2d:60", "--precond", "amg"};
  std::istringstream summary(run(arguments).out);
  std::string unwrapped;
  for (std::string line; std::getline(summary, line);) {
    EXPECT_LE(line.size(), 80) << line;
    unwrapped += " " + line.substr(line.find_first_not_of(' '));
  }
  arguments.emplace_back("--json");
  const Result json = run(arguments);
  for (const char* key : {"findings/0", "choices/0/why", "choices/0/detail"}) {
    EXPECT_THAT(unwrapped, HasSubstr(json.text(key)));
  }
  EXPECT_THAT(unwrapped, HasSubstr("cg with amg: converged after"));
}

TEST_F(Program, KeepUnsolvedWritesTheBestXAndStillFails) {
  const Result result = run({"solve", "poisson2d:30", "--method", "cg", "--max-iterations", "3",
                             "--keep-unsolved", "-o", path("x.npy"), "--json"});
  EXPECT_EQ(result.status, 1);
  const Result again =
      run({"solve", "poisson2d:30", "--x0", path("x.npy"), "--max-iterations", "0", "--json"});
  EXPECT_NEAR(again.number("residual"), result.number("residual"), 1e-12);
  EXPECT_LT(again.number("residual"), 1);
}

TEST_F(Program, AToleranceBelowRoundingGivesTheBackwardError) {
  std::string b;
  for (int i = 1; i <= 100; ++i) b += std::to_string(1.0 / i) + "\n";
  const Result result =
      run({"solve", "poisson2d:10", "-b", write("b.txt", b), "--rtol", "1e-20", "--json"});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.text("reason"), "stagnation");
  EXPECT_LT(result.number("backward_error"), 1e-14);
}

}  // namespace
}  // namespace treadle::test
