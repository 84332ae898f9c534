// The program under mpirun.
#include <gmock/gmock.h>

#include <cmath>
#include <iterator>
#include <sstream>

#include "apps/program.hpp"

namespace treadle::test {
namespace {

class UnderMpirun : public Program {
 protected:
  Result on_ranks(int ranks, const Words& arguments) const {
    return run(arguments, "exec " + mpirun(ranks) + R"( "$0" "$@")");
  }

  /// On two ranks, in the scratch folder. The script knows the program as $0, and its rank as $r.
  Result in_script(const std::string& script) const {
    return run({"r=$OMPI_COMM_WORLD_RANK; cd " + path("") + "; " + script},
               "exec " + mpirun(2) + R"( sh -c "$1" "$0")");
  }

  /// The entries are whole numbers, so the order of a sum does not show.
  Result expect_as_alone(int ranks, Words arguments) const {
    arguments.insert(arguments.begin(), {"multiply", "--json", "-o", path("y.txt")});
    const Result alone = run(arguments);
    const std::string expected = read("y.txt");
    std::filesystem::remove(path("y.txt"));
    Result spread = on_ranks(ranks, arguments);
    EXPECT_EQ(spread.status, 0) << spread.err;
    EXPECT_EQ(read("y.txt"), expected);
    const bool names_layout =
        std::ranges::count(arguments, "--layout") + std::ranges::count(arguments, "--exchange") > 0;
    EXPECT_EQ(alone.err.find("not started by mpirun") != std::string::npos, names_layout);
    EXPECT_EQ(spread.err, alone.err.substr(names_layout ? alone.err.find('\n') + 1 : 0));
    EXPECT_EQ(spread.number("nonzeros"), alone.number("nonzeros"));
    EXPECT_EQ(spread.number("ranks"), ranks);
    return spread;
  }

  static void expect_one_refusal(const Result& result, const std::string& cause) {
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, testing::HasSubstr(cause));
    EXPECT_EQ(result.err.find("treadle: "), result.err.rfind("treadle: ")) << result.err;
  }
};

TEST_F(UnderMpirun, RanksShareTheProcessorsThatTheLauncherHas) {
  const auto threads = [&](const std::string& prelude) {
    return run({"multiply", "poisson2d:20", "--json"},
               "unset OMP_NUM_THREADS; exec " + prelude + R"( "$0" "$@")")
        .number("threads");
  };
  const double all = threads("");
  EXPECT_EQ(threads(mpirun(1)), all);
  EXPECT_EQ(threads(mpirun(1) + " env OMP_PROC_BIND=true"), all);
  EXPECT_EQ(threads(mpirun(2)), std::max(1.0, std::floor(all / 2)));
}

TEST_F(UnderMpirun, RanksReadTheirPartsOfAFile) {
  const std::string x = write("x.txt", "1\n2\n3\n4\n");
  const std::string skew =
      write("skew.mtx",
            "\xef\xbb\xbf%%MatrixMarket matrix coordinate real skew-symmetric\r\n"
            "% a comment\r\n4 4 5\r\n2 1 7\r\n\r\n4 1 -2\r\n3 2 5\r\n4 3 1\r\n2 1 1");
  EXPECT_EQ(expect_as_alone(7, {skew, "-x", x, "--exchange", "ring"}).text("layout"), "columns");
  const std::string wide = write("wide.mtx",
                                 "%%MatrixMarket matrix coordinate complex general\n"
                                 "4 6 3\n1 6 1 2\n4 1 3 4\n2 2 5 6\n");
  expect_as_alone(4, {wide, "-x", x, "--transpose", "--layout", "cyclic-grid", "--repeat", "3"});
}

TEST_F(UnderMpirun, TheFirstRankReadsWhatCannotBeShared) {
  expect_as_alone(3, {"poisson2d:20", "--layout", "graph"});
  expect_as_alone(
      2, {write("upper.mtx",
                "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 3\n1 2 5\n")});
}

TEST_F(UnderMpirun, AnErrorGivesOneMessageAndStatus2) {
  const std::string head =
      "%%MatrixMarket matrix coordinate real general\n3 3 4\n1 1 1\n2 2 1\n3 3 1\n";
  expect_one_refusal(on_ranks(3, {"multiply", write("bad.mtx", head + "3 1 x\n")}),
                     "bad.mtx, line 6");
  expect_one_refusal(on_ranks(2, {"multiply", write("short.mtx", head)}),
                     "4 entries declared, 3 found");
  expect_one_refusal(
      on_ranks(2, {"multiply", "poisson2d:3", "--layout", "rows", "--exchange", "ring"}),
      "held by columns");
}

TEST_F(UnderMpirun, TheAutomaticLayoutFollowsACalibratedPlan) {
  const std::string machine = path("machine.json");
  EXPECT_TRUE(on_ranks(2, {"calibrate", "--threads", "1", "-o", machine, "--json"}).has("network"));
  const Result plan = expect_as_alone(
      3, {"poisson2d:30", "--layout", "auto", "--machine", machine, "--exchange", "overlapped"});
  EXPECT_EQ(plan.text("exchange"), "overlapped");
  EXPECT_THAT(plan.text("layout"), testing::EndsWith("columns"));
}

TEST_F(UnderMpirun, RefusesCopiesOfAFileThatDiffer) {
  const std::string head = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n2 2 ";
  for (const char* rank : {"0", "1"}) std::filesystem::create_directory(path(rank));
  write("0/a.mtx", head + "3\n");
  const auto with_copy = [&](const std::string& last) {
    write("1/a.mtx", head + last);
    return in_script("cd $r; exec $0 multiply a.mtx -o -");
  };
  EXPECT_EQ(with_copy("3\n").out, "1\n3\n");
  expect_one_refusal(with_copy("4\n"), "a.mtx: the ranks see different files");
  expect_one_refusal(with_copy("3.5\n"), "a.mtx: the ranks see different files");
  write("0/b.txt", "1\n");
  const auto solve = [&] { return in_script("cd $r; exec $0 solve poisson2d:1 -b b.txt"); };
  EXPECT_EQ(solve().status, 0);
  write("1/b.txt", "2\n");
  expect_one_refusal(solve(), "b.txt: the ranks see different files");
}

TEST_F(UnderMpirun, RefusesRanksWhoseArgumentsDiffer) {
  const std::string head = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n2 2 ";
  write("a0.mtx", head + "3\n");
  write("a1.mtx", head + "4\n");
  expect_one_refusal(in_script("exec $0 solve a$r.mtx"),
                     "on rank 1: it was given 'solve a1.mtx', but rank 0 'solve a0.mtx'");
  expect_one_refusal(in_script("exec $0 multiply a0.mtx -o y$r.txt"), "-o y1.txt");
  expect_one_refusal(on_ranks(1, {"multiply", "poisson2d:3", ":", "-n", "1", TREADLE_PROGRAM,
                                  "multiply", "poisson2d:3", "--transpose"}),
                     "--transpose");
  EXPECT_EQ(
      on_ranks(1, {"info", "poisson2d:3", ":", "-n", "1", TREADLE_PROGRAM, "solve", "poisson2d:3"})
          .status,
      2);
  EXPECT_EQ(in_script("[ $r = 0 ] && exec $0 solve a0.mtx; exec $0 solve a0.mtx --rtol x").status,
            2);
  EXPECT_EQ(in_script("exec $0 solve a0.mtx --threads $((r + 1)) --max-memory 1${r}G").status, 0);
}

TEST_F(UnderMpirun, AnOutputNeverReplacesTheMatrix) {
  const std::string a = write("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n2\n");
  for (const char* command : {"solve", "multiply"})
    expect_one_refusal(on_ranks(2, {command, a, "-o", a}), "name the same file");
}

TEST_F(UnderMpirun, OneRankReportsAsSeveralDo) {
  EXPECT_EQ(expect_as_alone(1, {"poisson2d:4", "--layout", "auto"}).text("layout"), "rows");
}

TEST_F(UnderMpirun, SolvesInEveryKindOfLayout) {
  std::string columns;
  for (int i = 0; i < 400; ++i) columns += std::to_string(i % 7) + " " + std::to_string(i) + "\n";
  const Words solve{
      "solve", "poisson2d:20",          "--json", "--rtol",      "1e-12", "--precond",  "chebyshev",
      "-b",    write("b.txt", columns), "--x0",   path("b.txt"), "-o",    path("x.txt")};
  const auto x = [&] {
    std::istringstream text(read("x.txt"));
    std::filesystem::remove(path("x.txt"));
    return std::vector(std::istream_iterator<double>(text), {});
  };
  const Result alone = run(solve);
  const std::vector<double> expected = x();
  ASSERT_EQ(expected.size(), 800);
  for (const Words& way :
       {Words{"--layout", "graph", "--method", "pipelined-cg"},
        Words{"--layout", "cyclic-columns", "--exchange", "ring"}, Words{"--layout", "grid"}}) {
    Words arguments = solve;
    arguments.insert(arguments.end(), way.begin(), way.end());
    const Result spread = on_ranks(4, arguments);
    EXPECT_EQ(spread.status, 0) << spread.err;
    EXPECT_EQ(spread.text("layout"), way[1]);
    EXPECT_NEAR(spread.number("iterations"), alone.number("iterations"), 2);
    EXPECT_THAT(x(), testing::Pointwise(testing::DoubleNear(1e-6), expected));
  }
}

TEST_F(UnderMpirun, ASolveNamesRowsAsTheFileCountsThem) {
  const std::string head = "%%MatrixMarket matrix coordinate real general\n4 4 5\n1 1 1\n3 3 1\n";
  const std::string skewed = write("skewed.mtx", head + "2 2 1\n4 4 1\n3 2 5\n");
  const auto solve = [&](const std::string& file, const std::string& method) {
    return on_ranks(3, {"solve", file, "--layout", "cyclic-rows", "--method", method});
  };
  expect_one_refusal(solve(write("nan.mtx", head + "2 2 1\n4 4 1\n3 2 nan\n"), "cg"), "line 7");
  expect_one_refusal(solve(write("negative.mtx", head + "2 2 -1\n4 4 1\n3 2 0\n"), "cholesky"),
                     "row 2");
  expect_one_refusal(solve(write("pair.mtx", head + "2 2 1\n2 3 4\n3 2 5\n"), "cg"),
                     "row 3, column 2 holds 5");
  EXPECT_EQ(solve(skewed, "lu").status, 0);
}

TEST_F(UnderMpirun, AnUnsolvedSystemGivesStatus1AndNoFile) {
  const Result result = on_ranks(2, {"solve", "poisson2d:20", "--method", "cg", "--max-iterations",
                                     "1", "-o", path("x.txt"), "--json"});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.text("reason"), "max-iterations");
  EXPECT_FALSE(std::filesystem::exists(path("x.txt")));
}

TEST_F(UnderMpirun, OtherCommandsRunOnTheFirstRank) {
  const Result result = on_ranks(2, {"info", "poisson2d:3", "--json"});
  EXPECT_EQ(result.number("rows"), 9);
  EXPECT_THAT(result.err, testing::HasSubstr("runs on the first"));
}

TEST_F(UnderMpirun, ReadsTablesAndIndicesFromZero) {
  const std::string folder = TREADLE_TEST_DATA "/formats/";
  expect_as_alone(2, {folder + "zero_based.mtx", "--index-base", "0"});
  EXPECT_EQ(read("y.txt"), "3\n2\n4\n");
  expect_as_alone(2, {folder + "spconvert.txt", "--table", "coordinates", "--index-base", "1"});
  EXPECT_EQ(read("y.txt"), "3\n2\n4\n");
  expect_one_refusal(on_ranks(2, {"multiply", folder + "zero_based.mtx"}), "--index-base 0");
}

#ifdef TREADLE_READS_MATLAB
TEST_F(UnderMpirun, ReadsAMatlabFile) {
  const std::string system = TREADLE_TEST_DATA "/formats/system.mat";
  expect_as_alone(2, {system + ":A", "-x", system + ":b"});
  EXPECT_EQ(read("y.txt"), "5\n-15\n78\n");
  EXPECT_EQ(on_ranks(2, {"solve", system, "--json"}).text("b"), "the file's own");
}
#endif

}  // namespace
}  // namespace treadle::test
