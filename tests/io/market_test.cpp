#include <fmt/core.h>

#include <cmath>
#include <random>

#include <treadle/io/load.hpp>

#include "io/files.hpp"

namespace treadle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string banner(std::string_view words) {
  return fmt::format("%%MatrixMarket matrix {}\n", words);
}

class Market : public FileTest {
 protected:
  template <Scalar T = double>
  std::vector<T> read(std::string_view text) {
    warnings.clear();
    const auto warn = [&](std::string_view message) { warnings.emplace_back(message); };
    return dense(read_matrix<T>(file(text), {.warn = warn}));
  }

  std::vector<std::string> warnings;
};

TEST_F(Market, ReadsTextAsPeopleSaveIt) {
  for (const std::string& text : {
           "\xef\xbb\xbf" + kGeneral + "2 2 2\n1 2 1.5\n2 1 -20\n",
           "\n \n" + kGeneral + "% c\n\n2 2 2 % size\n%\n1 2 1.5 % c\n\n# c\n2 1 -20\n% end",
           kGeneral + "\t2\t2\t2\r\n +1 +2 +1.5 \r\n002 1.0e0 -2D+1",
           std::string(
               "%%matrixmarket MATRIX Coordinate Double General\r2 2 2\r1 2 1.5\r2 1 -20\r"),
           kGeneral + "2.0 2.0 2.0\n1 2 .15+001\n2 1 -2.e1\n",
           kArray + "2 2\n0\n-20\n1.5\n0\n",
       }) {
    EXPECT_THAT(read(text), ElementsAre(0, 1.5, -20, 0)) << text;
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST_F(Market, ReadsIndicesOfEveryLength) {
  const std::vector<std::int32_t> indices{9,      98,      907,      9076,      90765,
                                          907654, 9076543, 90765432, 907654321, 2147483647};
  std::string text = kGeneral + "1 2147483647 10\n";
  for (const std::int32_t index : indices) text += fmt::format("1 {} 1\n", index);
  const auto a = read_matrix<double>(file(text));
  EXPECT_TRUE(std::ranges::equal(a.columns(), indices, {}, {}, [](int i) { return i - 1; }));
  EXPECT_THAT(matrix_error(file(kGeneral + "99 99 1\n1: 1 1.00000\n")), HasSubstr("'1:' is not"));
}

TEST_F(Market, WarnsOfHarmlessFaults) {
  for (const char* first_line :
       {"%MatrixMarket matrix coordinate real general", "%%MatrixMarket matrix coordinate general",
        "%%MatrixMarket matrix coordinate real"}) {
    EXPECT_THAT(read(fmt::format("{}\n1 1 1\n1 1 3\n", first_line)), ElementsAre(3));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("a.mtx: its banner")));
  }
  EXPECT_THAT(read(banner("coordinate real skew-symmetric") + "2 2 2\n2 1 3\n2 2 5\n"),
              ElementsAre(0, -3, 3, 5));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("diagonal")));
}

TEST_F(Market, OneTriangleNeedsItsSymmetryNamed) {
  for (const std::string entry : {"2 1 3\n", "1 2 3\n"}) {
    EXPECT_THAT(matrix_error(file(banner("coordinate real") + "2 2 1\n" + entry)),
                HasSubstr("it holds one triangle, and its banner names no symmetry"));
  }
  EXPECT_THAT(read(banner("coordinate real") + "2 2 2\n2 1 3\n1 2 4\n"), ElementsAre(0, 4, 3, 0));
}

TEST_F(Market, MirrorsEitherTriangleInAnyOrder) {
  const std::string head = banner("coordinate complex hermitian") + "3 3 4\n";
  const std::vector<Complex> whole{1, {2, -1}, {3, -2}, {2, 1}, 4, 0, {3, 2}, 0, 0};
  for (const auto& [entries, has_upper] :
       std::vector<std::pair<std::string, bool>>{{"1 1 1 0\n2 1 2 1\n2 2 4 0\n3 1 3 2\n", false},
                                                 {"1 1 1 0\n2 1 2 1\n3 1 3 2\n2 2 4 0\n", false},
                                                 {"2 2 4 0\n3 1 3 2\n1 1 1 0\n2 1 2 1\n", false},
                                                 {"1 1 1 0\n1 2 2 -1\n1 3 3 -2\n2 2 4 0\n", true},
                                                 {"1 1 1 0\n1 2 2 -1\n2 2 4 0\n1 3 3 -2\n", true},
                                                 {"1 1 1 0\n3 1 3 2\n1 2 2 -1\n2 2 4 0\n", true}}) {
    EXPECT_EQ(read<Complex>(head + entries), whole) << entries;
    EXPECT_EQ(warnings.size(), has_upper ? 1 : 0) << entries;
  }
}

TEST_F(Market, NamesLineAndCause) {
  const std::string one = kGeneral + "2 3 1\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "a.mtx: the file is empty"},
           {"%\n", "line 1: no %%MatrixMarket banner"},
           {std::string("\xff\xfe%\0%\0", 6), "UTF-16"},
           {banner("sparse real general"), "line 1: the banner has 'sparse' where 'coordinate'"},
           {banner("array reel general"), "line 1: unexpected 'reel'"},
           {banner("array pattern general"), "line 1: an array lists values"},
           {kGeneral + "% c\n", "line 2: the file ends early, before its size line"},
           {kGeneral + "2 -2 0\n", "line 2: a matrix cannot have -2 columns"},
           {kGeneral + "2 x 0\n", "line 2: in the size line, 'x' is not a number"},
           {kGeneral + "2 2 99999999999999999999\n", "line 2: 99999999999999999999 entries exceed"},
           {kGeneral + "2 2 900000000\n", "line 2: the file ends early: 900000000 entries"},
           {kArray + "2000000000 2000000000\n1\n", "line 2: the file ends early"},
           {banner("array real symmetric") + "2 3\n", "line 2: a symmetric matrix must be square"},
           {one + "0 1 1\n", "line 3: row index 0 is out of range: there are 2 rows"},
           {one + "1 4 1\n", "line 3: column index 4 is out of range: there are 3 columns"},
           {one + "-1 1 1\n", "line 3: row index -1 is out of range"},
           {one + "18446744073709551617 1 1\n", "line 3: row index 18446744073709551617 is out"},
           {one + "1 1.5 1\n", "line 3: 1.5 is not an integer"},
           {one + "1 1\n", "line 3: the line ends before the value"},
           {one + "1 1 1 2\n", "line 3: '2' is one word too many"},
           {one + "1 1 1e\n", "line 3: '1e' is not a number"},
           {one + "1 1 1-2\n", "line 3: '1-2' is not a number"},
           {one + "1 1 +-2\n", "line 3: '+-2' is not a number"},
           {one + "1 1 5%\n", "line 3: '5%' is not a number"},
           {one + "1 1 \x1b[2J\n", "line 3: '\\x1b[2J' is not a number"},
           {one + "1 1 1e999\n", "line 3: 1e999 is beyond the range of double"},
           {one + "1 1 1\n\n2 2 2\n", "line 5: more entries than the 1 declared"},
           {one + std::string(3 << 20, '1'), "line 3: the line is longer than the limit"},
           {banner("coordinate pattern general") + "1 1 1\n1 1 7\n", "line 3: '7' is one word too"},
           {banner("coordinate real symmetric") + "2 2 2\n2 1 3\n1 2 3\n",
            "declared symmetric, yet stores both (2, 1) and (1, 2)"}}) {
    EXPECT_THAT(matrix_error(file(text), 1), HasSubstr(message));
  }
  EXPECT_THAT(matrix_error(path("absent.mtx")), HasSubstr("absent.mtx: cannot read it"));
  EXPECT_THAT(matrix_error(path("")), HasSubstr("directory"));
}

TEST_F(Market, RefusesValuesThatTheTypeCannotHold) {
  const auto complex = file(banner("coordinate complex general") + "1 1 1\n1 1 2 0\n");
  EXPECT_THAT(matrix_error(complex), HasSubstr("a.mtx: its values are complex"));
  EXPECT_THAT(error_of([&] { read<float>(kArray + "1 1\n1e39\n"); }),
              HasSubstr("line 3: 1e39 is beyond the range of float"));
  EXPECT_THAT(read<float>(kArray + "1 3\n1e-60\n-Inf\nNaN\n"),
              ElementsAre(0, -INFINITY, testing::IsNan()));
}

TEST_F(Market, FindsThePlaceOfAnInfinityInATriangularArray) {
  const auto a = file(banner("array real skew-symmetric") + "4 4\n1\n2\n3\n4\ninf\n6\n");
  EXPECT_THAT(error_of([&] { load_matrix(a, {.finite_only = true}); }),
              HasSubstr("line 7: the matrix holds infinity at row 4, column 2"));
}

/// Text of several batches, in which line i + 2 holds entry i, counted from 1.
std::vector<std::string> long_diagonal(int size) {
  std::vector<std::string> lines{kGeneral, fmt::format("{0} {0} {0}\n", size)};
  for (int i = 1; i <= size; ++i)
    lines.push_back(fmt::format("{0} {0} {0}.5{1:{2}}\n", i, "", 1 + i % 160));
  return lines;
}

std::string joined(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line;
  return text;
}

TEST_F(Market, NamesTheFirstBadLineOfALongFileOnAnyThreads) {
  constexpr int kSize = 80'000;
  std::vector<std::string> lines = long_diagonal(kSize);
  const auto expect_message = [&](const std::string& message) {
    const auto a = file(joined(lines));
    for (const int threads : {1, 2, 3, 7})
      EXPECT_THAT(matrix_error(a, threads), HasSubstr(message));
  };
  lines.emplace_back("1 1 1\n");
  expect_message(fmt::format("line {}: more entries", kSize + 3));
  std::mt19937 random(1);
  for (std::size_t bad = kSize; bad > 2; bad = bad / 3 + random() % 2) {
    lines[bad] = "1 1 x\n";
    lines[bad - 1] = "% neither this line nor a blank one is an entry\n";
    expect_message(fmt::format("line {}: 'x' is not a number", bad + 1));
  }
}

TEST_F(Market, ReportsProgressThatRisesToTheSizeOfTheFile) {
  const std::string text = joined(long_diagonal(40'000));
  std::vector<std::int64_t> steps;
  const auto progress = [&](std::int64_t done, std::int64_t total) {
    EXPECT_EQ(total, std::ssize(text));
    steps.push_back(done);
  };
  const auto a = read_matrix<double>(file(text), {.threads = 1, .progress = progress});
  EXPECT_EQ(a.values().back(), 40'000.5);
  EXPECT_TRUE(std::ranges::is_sorted(steps));
  EXPECT_LT(steps.front(), steps.back());
  EXPECT_EQ(steps.back(), std::ssize(text));
}

}  // namespace
}  // namespace treadle
