// Statuses 1 and 2: a message that names the cause, and an older output left alone.
#include <gmock/gmock.h>

#include "apps/program.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;

class Failure : public Program {
 protected:
  Result run_over_old_output(Words arguments, const std::string& limit = "") const {
    arguments.insert(arguments.end(), {"--json", "-o", write("old.txt", "precious")});
    Result result = run(arguments, limit.empty() ? "" : "ulimit " + limit);
    EXPECT_EQ(read("old.txt"), "precious");
    return result;
  }

  static void expect_refusal(const Result& result, const Words& causes) {
    EXPECT_EQ(result.status, 2) << result.err;
    EXPECT_EQ(result.out, "");
    for (const std::string& cause : causes) EXPECT_THAT(result.err, HasSubstr(cause));
  }

  void expect_refused(const Words& arguments, const Words& causes) const {
    expect_refusal(run_over_old_output(arguments), causes);
  }
};

TEST_F(Failure, BadUsage) {
  expect_refusal(run({}), {"info, multiply, solve and scan"});
  expect_refusal(run({"slove", "a.mtx"}), {"'slove' is not a command"});
  expect_refused({"solve"}, {"MATRIX", "treadle solve --help"});
  expect_refused({"solve", "poisson2d:3", "--method", "newton"}, {"newton", "auto, cg"});
  expect_refused({"solve", "poisson2d:3", "--precond", "magic"}, {"auto, none, jacobi"});
  expect_refused({"solve", "poisson2d:3", "--rtol", "nan"}, {"--rtol"});
  expect_refused({"solve", "poisson2d:3", "--rtol", "0,1"}, {"--rtol"});
  expect_refused({"solve", "poisson2d:3", "--max-iterations", "-1"}, {"--max-iterations"});
  expect_refused({"solve", "poisson2d:3", "-b", ""}, {"-b", "empty"});
  expect_refused({"multiply", "poisson2d:3", "--repeat", "0"}, {"--repeat"});
  expect_refused({"multiply", "poisson2d:3", "--threads", "many"}, {"--threads"});
  expect_refused({"multiply", "poisson2d:3", "--colour"}, {"--colour"});
}

TEST_F(Failure, AFileSizeLimit) {
  expect_refusal(run_over_old_output({"multiply", "poisson2d:200"}, "-f 8"), {"old.txt"});
}

TEST_F(Failure, StandardOutputHoldsOneThing) {
  expect_refusal(run({"multiply", "poisson2d:2", "-o", "-", "--json"}), {"standard output"});
  EXPECT_EQ(run({"multiply", "poisson2d:2", "-o", "-"}).out, "2\n2\n2\n2\n");
}

TEST_F(Failure, WarnsThatALaplacianTimesOnesIsZero) {
  const std::string laplacian = write("a.mtx",
                                      "%%MatrixMarket matrix coordinate real symmetric\n3 3 5\n1 1 "
                                      "0.1\n2 1 -0.1\n2 2 0.3\n3 2 -0.2\n3 3 0.2\n");
  const Result result = run({"solve", "-"}, "exec <" + laplacian);
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("every row sums to zero"));
}

TEST_F(Failure, BadModelProblems) {
  expect_refused({"solve", "poisson3d"}, {"poisson2d:N and poisson3d:N"});
  expect_refused({"solve", "poisson3d:"}, {"whole number"});
  expect_refused({"solve", "poisson3d:1e3"}, {"whole number"});
  expect_refused({"solve", "poisson2d:0"}, {"poisson2d:0", "at least 1"});
  expect_refused({"solve", "poisson3d:100000"}, {"index limit"});
  expect_refused({"solve", "poisson3d:99999999999999999999"}, {"index limit"});
}

TEST_F(Failure, BadFiles) {
  write("far.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n3 1 5\n");
  expect_refused({"multiply", path("far.mtx")}, {"far.mtx", "line 3"});
  expect_refused({"multiply", path("absent.mtx")}, {"absent.mtx"});
  expect_refused({"multiply", small_case("truncated.mtx")}, {"truncated.mtx", "ends early"});
  expect_refused({"multiply", "poisson2d:2", "-x", write("x.txt", "1\n2\n3\n")},
                 {"x.txt", "3", "4"});
  expect_refusal(run({"solve", "poisson2d:2", "-o", path("x.doc")}), {"x.doc", ".npy"});
}

TEST_F(Failure, BadSystems) {
  expect_refused({"solve", small_case("nan_entry.mtx")},
                 {"nan_entry.mtx", "line 5", "NaN", "row 2, column 2"});
  expect_refused({"solve", small_case("two_rows.mtx"), "-b", write("b.txt", "1\nnan\n")},
                 {"b.txt", "line 2", "NaN"});
  expect_refused({"solve", small_case("one_triangle.mtx"), "--method", "cg"},
                 {"one_triangle.mtx", "not symmetric", "lower triangle"});
}

TEST_F(Failure, OutOfMemory) {
  if (kSanitized) GTEST_SKIP() << "sanitizers cannot start in a small address space";
  expect_refusal(run_over_old_output({"solve", "poisson3d:200", "--threads", "1"}, "-v 400000"),
                 {"poisson3d:200", "memory"});
}

TEST_F(Failure, AnUnsolvedSystemSaysWhyAndWritesNothing) {
  const Result limited = run_over_old_output({"solve", "poisson2d:30", "--max-iterations", "3"});
  EXPECT_EQ(limited.status, 1);
  EXPECT_FALSE(limited.flag("converged"));
  EXPECT_EQ(limited.text("reason"), "max-iterations");
  EXPECT_EQ(limited.number("iterations"), 3);
  EXPECT_THAT(limited.err, HasSubstr("Try a higher limit"));

  const Result singular = run_over_old_output({"solve", small_case("neumann_inconsistent.mtx"),
                                               "-b", small_case("neumann_inconsistent.rhs.mtx")});
  EXPECT_EQ(singular.status, 1);
  EXPECT_EQ(singular.text("reason"), "singular");
}

TEST_F(Failure, AResidualThatIsNotFiniteIsNullInJson) {
  write("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n1e-200\n");
  const Result result =
      run_over_old_output({"solve", path("a.mtx"), "-b", write("b.txt", "1e200")});
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(result.is_null("residual"));
}

}  // namespace
}  // namespace treadle::test
