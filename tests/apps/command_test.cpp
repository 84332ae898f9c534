// The commands, when all goes well.
#include <gmock/gmock.h>

#include <complex>

#include <treadle/io/files.hpp>

#include "apps/program.hpp"

namespace treadle::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Complex = std::complex<double>;

constexpr const char* kWide =
    "%%MatrixMarket matrix coordinate integer general\n2 3 4\n1 1 1\n1 2 2\n2 2 3\n2 3 4\n";
constexpr const char* kHermitian =
    "%%MatrixMarket matrix coordinate complex hermitian\n2 2 3\n1 1 2 0\n2 1 0 1\n2 2 3 0\n";

TEST_F(Program, HelpShowsExamples) {
  for (const Words& request :
       {Words{"--help"}, {"info", "--help"}, {"multiply", "-h"}, {"solve", "--help"}}) {
    const Result result = run(request);
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, HasSubstr("Examples:\n  treadle "));
  }
  EXPECT_THAT(run({"--version"}).out, testing::MatchesRegex("treadle [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Program, InfoGivesSizeAndStructure) {
  const Result result = run({"info", write("a.mtx", kWide), "--json"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.number("rows"), 2);
  EXPECT_EQ(result.number("cols"), 3);
  EXPECT_EQ(result.number("nonzeros"), 4);
  EXPECT_EQ(result.text("field"), "integer");
  EXPECT_FALSE(result.flag("symmetric"));
  EXPECT_EQ(result.number("lower_bandwidth"), 0);
  EXPECT_EQ(result.number("upper_bandwidth"), 1);
  EXPECT_EQ(run({"info", small_case("no_entries.mtx"), "--json"}).number("empty_rows"), 5);
  EXPECT_THAT(run({"info", "poisson3d:10"}).out,
              AllOf(HasSubstr("1,000 x 1,000, 6,400 nonzeros"), HasSubstr("4 to 7, mean 6.4"),
                    HasSubstr("100 below the diagonal")));
}

TEST_F(Program, InfoFindsSymmetryFromTheValues) {
  write("a.mtx", "%%MatrixMarket matrix array real general\n2 2\n1\n2\n2\n3\n");
  EXPECT_TRUE(run({"info", path("a.mtx"), "--json"}).flag("symmetric"));
  const Result hermitian = run({"info", write("h.mtx", kHermitian), "--json"});
  EXPECT_FALSE(hermitian.flag("symmetric"));
  EXPECT_TRUE(hermitian.flag("hermitian"));
}

TEST_F(Program, MultiplyWritesEachFormat) {
  write("a.mtx", kWide);
  for (const char* output : {"y.mtx", "y.npy", "y.txt"}) {
    const Result result = run({"multiply", path("a.mtx"), "-o", path(output)});
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.err, "");
    EXPECT_THAT(read_vector<double>(path(output)), ElementsAre(3, 7));
  }
}

TEST_F(Program, MultiplyTransposesWithoutConjugating) {
  write("x.txt", "5\n6\n");
  run({"multiply", write("a.mtx", kWide), "--transpose", "-x", path("x.txt"), "-o", path("y.txt")});
  EXPECT_THAT(read_vector<double>(path("y.txt")), ElementsAre(5, 28, 24));
  run({"multiply", write("h.mtx", kHermitian), "--transpose", "-x", path("x.txt"), "-o",
       path("y.npy")});
  EXPECT_THAT(read_vector<Complex>(path("y.npy")), ElementsAre(Complex(10, 6), Complex(18, -5)));
}

TEST_F(Program, RepeatedProductsUseTheFormatThatInfoNames) {
  const Result result =
      run({"multiply", "poisson2d:200", "--repeat", "02", "--threads", "3", "--json"});
  EXPECT_EQ(result.text("format"), run({"info", "poisson2d:200", "--json"}).text("format"));
  EXPECT_EQ(result.number("threads"), 3);
  EXPECT_EQ(result.number("repeat"), 2);
  EXPECT_FALSE(result.is_null("setup_seconds"));
  EXPECT_FALSE(result.is_null("seconds_per_product"));
}

TEST_F(Program, AComplexVectorPromotesARealMatrix) {
  write("v.mtx", "%%MatrixMarket matrix array complex general\n2 1\n1 2\n3 1\n");
  run({"multiply", small_case("two_rows.mtx"), "-x", path("v.mtx"), "-o", path("y.mtx")});
  EXPECT_THAT(read_vector<Complex>(path("y.mtx")), ElementsAre(Complex(0, 5), Complex(5, 0)));
  run({"solve", small_case("two_rows.mtx"), "-b", path("y.mtx"), "-o", path("x.mtx")});
  const auto x = read_vector<Complex>(path("x.mtx"));
  EXPECT_LT(std::abs(x.at(0) - Complex(1, 2)) + std::abs(x.at(1) - Complex(3, 1)), 1e-12);
}

TEST_F(Program, JsonSurvivesAnyFileName) {
  EXPECT_EQ(run({"info", write("caf\xe9 \"{}\"\n.mtx", kWide), "--json"}).text("matrix"),
            path("caf\uFFFD \"{}\"\n.mtx"));
}

TEST_F(Program, LongWorkDrawsABarOnATerminal) {
  EXPECT_THAT(interrupt_at("%", {"multiply", "poisson2d:100", "--repeat", "1000000"}).err,
              HasSubstr("\rMultiplying ["));
}

}  // namespace
}  // namespace treadle::test
