// `solve` with several right-hand sides.
#include <gmock/gmock.h>

#include <algorithm>
#include <complex>
#include <span>

#include <treadle/io/load.hpp>

#include "apps/program.hpp"

namespace treadle::test {
namespace {

using testing::HasSubstr;

class Columns : public Program {
 protected:
  /// [2 1; 2 3]
  const std::string a =
      write("a.mtx", "%%MatrixMarket matrix array real general\n2 2\n2\n2\n1\n3\n");

  template <class T = double>
  std::vector<T> columns_in(const std::string& name, std::int64_t count) const {
    const auto x = load_vectors(path(name), {.several_columns = true});
    EXPECT_EQ(x.count, count);
    return std::get<std::vector<T>>(x.values);
  }

  static auto near(const std::vector<double>& x) {
    return testing::Pointwise(testing::DoubleNear(1e-7), x);
  }
};

TEST_F(Columns, EachIsSolvedAndTheResultServesAsAGuess) {
  const std::string b = write("b.txt", "4 0 5\n8 0 3\n");
  for (const char* x : {"x.txt", "x.mtx", "x.npy"}) {
    const Result result = run({"solve", a, "-b", b, "-o", path(x), "--json"});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(result.number("columns"), 3);
    EXPECT_EQ(result.number("solved_columns"), 3);
    EXPECT_THAT(columns_in(x, 3), near({1, 2, 0, 0, 3, -1}));
    EXPECT_TRUE(run({"solve", a, "-b", b, "--x0", path(x), "--max-iterations", "0", "--json"})
                    .flag("converged"));
  }
}

TEST_F(Columns, OneIsReportedWithoutAWorst) {
  const Result result = run({"solve", a, "--json"});
  EXPECT_EQ(result.number("columns"), 1);
  EXPECT_FALSE(result.has("worst_column"));
}

TEST_F(Columns, MayBeComplex) {
  ASSERT_EQ(run({"solve", a, "-b", write("b.txt", "4 4j\n8 8j\n"), "-o", path("x.txt")}).status, 0);
  const auto x = columns_in<std::complex<double>>("x.txt", 2);
  EXPECT_LT(std::abs(x.at(3) - std::complex(0.0, 2.0)), 1e-7);
}

TEST_F(Columns, ComeWithARectangularHarwellBoeingFile) {
  const std::string tall = write(
      "tall.rra",
      "Title\n4 1 1 1 1\nRRA 3 2 3 0\n(9I2) (9I2) (9F3.0) (9F3.0)\nF 2 0\n1 3 4\n1 2 3\n1 1 2\n"
      "1 3 2 5 5 -4\n");
  const Result result = run({"solve", tall, "-o", path("x.npy"), "--json"});
  EXPECT_EQ(result.text("b"), "the file's own");
  EXPECT_THAT(columns_in("x.npy", 2), near({2, 1, 5, -2}));
}

TEST_F(Columns, TheWorstDecidesTheSummaryAndTheStatus) {
  // From this guess the residuals are 0, 1 and 0.5.
  Words arguments{"solve",
                  a,
                  "-b",
                  write("b.txt", "4 4 4\n8 8 8\n"),
                  "--x0",
                  write("x0.txt", "1.0 0 0.5\n2 0 1\n"),
                  "--max-iterations",
                  "0",
                  "-o",
                  path("x.txt")};
  const Result text = run(arguments);
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.out, HasSubstr("1 of 3 solved; the worst, shown below, is column 2"));
  EXPECT_THAT(text.err, HasSubstr("column 2 of 3: "));
  EXPECT_FALSE(std::filesystem::exists(path("x.txt")));

  arguments.insert(arguments.end(), {"--json", "--keep-unsolved"});
  const Result json = run(arguments);
  EXPECT_FALSE(json.flag("converged"));
  EXPECT_EQ(json.number("worst_column"), 2);
  EXPECT_DOUBLE_EQ(json.number("residual"), 1);
  EXPECT_EQ(read("x.txt"), "1.0 0 0.5\n2 0 1\n");
}

TEST_F(Columns, AGuessNeedsOneForEachOfB) {
  const Result result =
      run({"solve", a, "-b", write("b.txt", "4 4\n8 8\n"), "--x0", write("x0.txt", "1\n2\n")});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("x0.txt: the starting guess has 1 column, but b has 2"));
}

TEST_F(Columns, CtrlCLeavesTheLaterOnesZero) {
  constexpr int kRows = 300 * 300;
  std::string b;
  for (int row = 0; row < kRows; ++row) b += "0 1 1\n";
  const Result result =
      interrupt_at("column 2", {"solve", "poisson2d:300", "-b", write("b.txt", b), "--method",
                                "gmres", "--restart", "1", "--precond", "none", "--json",
                                "--keep-unsolved", "-o", path("x.npy")});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.text("reason"), "stopped");
  EXPECT_EQ(result.number("worst_column"), 2);
  const std::vector<double> x = columns_in("x.npy", 3);
  EXPECT_NE(x.at(kRows), 0);
  EXPECT_EQ(std::ranges::count(std::span(x).last(kRows), 0), kRows);
}

}  // namespace
}  // namespace treadle::test
