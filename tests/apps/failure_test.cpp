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
  expect_refusal(run({}), {"info, multiply, solve, scan, convert, plan and calibrate"});
  expect_refusal(run({"slove", "a.mtx"}), {"'slove' is not a command"});
  expect_refused({"solve"}, {"MATRIX", "treadle solve --help"});
  expect_refused({"solve", "poisson2d:3", "--method", "newton"},
                 {"newton", "auto, cg, pipelined-cg, minres"});
  expect_refused({"solve", "poisson2d:3", "--precond", "magic"}, {"auto, none, jacobi"});
  expect_refused({"solve", "poisson2d:3", "--precond", "custom"}, {"'custom' is not one of"});
  expect_refused({"solve", "poisson2d:3", "--restart", "0"}, {"--restart"});
  expect_refused({"solve", "poisson2d:3", "--near-null", ""}, {"--near-null", "empty"});
  expect_refusal(run({"solve", "poisson2d:3", "--keep-unsolved"}), {"--keep-unsolved", "-o"});
  expect_refused({"solve", "poisson2d:3", "--rtol", "nan"}, {"--rtol"});
  expect_refused({"solve", "poisson2d:3", "--rtol", "0,1"}, {"--rtol"});
  expect_refused({"solve", "poisson2d:3", "--max-iterations", "-1"}, {"--max-iterations"});
  expect_refused({"solve", "poisson2d:3", "-b", ""}, {"-b", "empty"});
  expect_refused({"multiply", "poisson2d:3", "--repeat", "0"}, {"--repeat"});
  expect_refused({"multiply", "poisson2d:3", "--threads", "many"}, {"--threads"});
  expect_refused({"multiply", "poisson2d:3", "--colour"}, {"--colour"});
}

TEST_F(Failure, BadSizes) {
  for (const char* size : {"lots", "G", "0", "-1G", "1.5", "1,5G", "2X", "2GBs", "nan", "1e30"}) {
    expect_refused({"solve", "poisson2d:3", "--max-memory", size}, {"--max-memory", "2GiB"});
  }
}

// The matrix is unreadable, so a refusal that names the plot has come before any work.
TEST_F(Failure, BadPlotPaths) {
  const std::string input = write("input.svg", "precious");
  std::filesystem::create_hard_link(input, path("hard.svg"));
  std::filesystem::create_symlink("x.txt", path("soft.svg"));
  const auto expect_plot_refused = [&](const std::string& plot, Words arguments,
                                       const Words& causes) {
    arguments.insert(arguments.end(), {"--plot", path(plot)});
    expect_refusal(run(arguments), causes);
  };
  expect_plot_refused("absent/p.svg", {"info", input}, {"p.svg", "cannot write"});
  expect_plot_refused(".", {"solve", input}, {"cannot write"});
  expect_plot_refused("p.png", {"solve", input}, {"p.png", "end in .svg"});
  expect_plot_refused("./input.svg", {"info", input}, {"MATRIX name the same file"});
  expect_plot_refused("soft.svg", {"solve", input, "-o", path("x.txt")}, {"-o name the same"});
  for (const std::string flag : {"-b", "--x0", "--near-null"}) {
    expect_plot_refused("hard.svg", {"solve", "absent.mtx", flag, input},
                        {flag + " name the same"});
  }
  EXPECT_EQ(read("input.svg"), "precious");
}

TEST_F(Failure, AnOutputNeverReplacesAnInput) {
  const std::string contents = "%%MatrixMarket matrix array real general\n1 1\n2\n";
  const std::string in = write("in.mtx", contents);
  const std::string other = write("other.mtx", contents);
  std::filesystem::create_hard_link(in, path("hard.mtx"));
  std::filesystem::create_symlink("in.mtx", path("soft.mtx"));
  std::filesystem::create_directory_symlink(".", path("here"));
  for (const Words& command : {Words{"solve", in},
                               {"multiply", path("soft.mtx")},
                               {"multiply", other, "-x", in},
                               {"multiply", other, "--layout", "auto", "--machine", in},
                               {"solve", other, "-b", in, "--x0", in},
                               {"solve", other, "--near-null", other, "--near-null", in},
                               {"scan", in, "--by", in},
                               {"scan", other, "--by", "-"},
                               {"solve", "-"}}) {
    for (const char* output : {"./in.mtx", "hard.mtx", "soft.mtx", "here/in.mtx"}) {
      Words arguments = command;
      arguments.insert(arguments.end(), {"-o", path(output)});
      expect_refusal(run(arguments, "exec <" + in), {output, "name the same file"});
    }
  }
  for (const Words& command : {Words{"scan", in}, {"convert", in, "-"}, {"solve", in, "-o", "-"}})
    expect_refusal(run(command, "exec >>" + in), {"name the same file"});
  EXPECT_EQ(read("in.mtx"), contents);
}

TEST_F(Failure, ButAGuessAScanAndAConversionMayBeUpdatedInPlace) {
  const std::string x = write("x.txt", "1.0\n2\n");
  EXPECT_EQ(run({"scan", x, "-o", x}).status, 0);
  EXPECT_EQ(run({"convert", x, x}).status, 0);
  EXPECT_EQ(read("x.txt"), "1\n3\n");
  write("x.txt", "7\n");
  EXPECT_EQ(run({"solve", "poisson2d:1", "--x0", x, "-o", x}).status, 0);
  EXPECT_NEAR(std::stod(read("x.txt")), 1, 1e-8);

  const std::string system = path("system.petsc");
  std::filesystem::copy(small_case("upper_blocks.petsc"), system);
  expect_refusal(run({"convert", system, system, "--petsc-symmetry", "symmetric"}),
                 {"would lose its right-hand side"});
}

TEST_F(Failure, APlotAppearsWholeOrNotAtAll) {
  expect_refusal(
      run({"info", "poisson2d:200", "--plot", write("p.svg", "precious")}, "ulimit -f 1"),
      {"p.svg"});
  EXPECT_EQ(read("p.svg"), "precious");
  EXPECT_EQ(files(), Words{"p.svg"});
}

TEST_F(Failure, AFileSizeLimit) {
  expect_refusal(run_over_old_output({"multiply", "poisson2d:200"}, "-f 8"), {"old.txt"});
}

TEST_F(Failure, StandardOutputHoldsOneThing) {
  expect_refusal(run({"multiply", "poisson2d:2", "-o", "-", "--json"}), {"standard output"});
  expect_refusal(run({"solve", "poisson2d:2", "-o", "-", "--plot", "-"}), {"standard output"});
  EXPECT_THAT(run({"info", "poisson2d:2", "--plot", "-"}).out, testing::EndsWith("</svg>\n"));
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
  expect_refused({"solve", "poisson2d:2", "--near-null", write("v.txt", "1\n2\n3\n")},
                 {"v.txt", "3", "4"});
}

TEST_F(Failure, OutOfMemory) {
  if (kSanitized) GTEST_SKIP() << "sanitizers cannot start in a small address space";
  expect_refusal(run_over_old_output({"solve", "poisson3d:200", "--threads", "1"}, "-v 400000"),
                 {"poisson3d:200", "memory"});
}

TEST_F(Failure, AStepThatExceedsTheAddressSpaceIsSkippedAndNamed) {
  if (kSanitized) GTEST_SKIP() << "sanitizers cannot start in a small address space";
  const Result result = run_over_old_output(
      {"solve", "poisson3d:50", "--method", "lu", "--threads", "1"}, "-v 400000");
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_EQ(result.text("choices/0/method"), "lu");
  EXPECT_EQ(result.text("choices/0/reason"), "out-of-memory");
}

TEST_F(Failure, ThreadsThatExceedTheAddressSpaceAreNotStarted) {
  if (kSanitized) GTEST_SKIP() << "sanitizers cannot start in a small address space";
  const Result result =
      run({"multiply", "poisson3d:100", "--threads", "500", "--json"}, "ulimit -v 500000");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_LT(result.number("threads"), 5);
}

TEST_F(Failure, NoLimitOnTheAddressSpaceHangsOrCrashesLu) {
  if (kSanitized) GTEST_SKIP() << "this build cannot start in so little address space";
  for (int megabytes = 200; megabytes <= 500; megabytes += 25) {
    const Result result =
        run({"solve", "poisson2d:100", "--method", "lu", "--threads", "1", "--json"},
            "ulimit -t 20 && ulimit -v " + std::to_string(megabytes * 1000));
    ASSERT_THAT(result.status, testing::AnyOf(0, 1)) << megabytes << " MB: " << result.err;
    EXPECT_EQ(result.text("reason"), result.status == 0 ? "converged" : "out-of-memory");
  }
}

TEST_F(Failure, AnUnsolvedSystemSaysWhyAndWritesNothing) {
  const Result limited =
      run_over_old_output({"solve", "poisson2d:30", "--method", "cg", "--max-iterations", "3"});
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

TEST_F(Failure, ASolutionThatOverflowsIsNotWritten) {
  write("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n1e-200\n");
  const Result result =
      run_over_old_output({"solve", path("a.mtx"), "-b", write("b.txt", "1e200")});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.text("reason"), "overflow");
}

}  // namespace
}  // namespace treadle::test
