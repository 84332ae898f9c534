// What --plot draws.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "apps/program.hpp"
#include "output/plots.hpp"

namespace treadle::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Plot : public Program {
 protected:
  /// The file, which must be whole, small and free of coordinates that are not numbers.
  std::string plot_of(Words arguments, int status = 0) const {
    arguments.insert(arguments.end(), {"--plot", path("p.svg")});
    const Result result = run(arguments);
    EXPECT_EQ(result.status, status) << result.err;
    std::string svg = read("p.svg");
    EXPECT_THAT(svg, AllOf(testing::StartsWith("<?xml"), testing::EndsWith("</svg>\n"),
                           Not(testing::ContainsRegex("=\"[^\"<>]*(nan|inf)"))));
    EXPECT_LT(svg.size(), 300'000);
    return svg;
  }

  std::string pattern_of(const std::string& size_and_entries) const {
    return plot_of({"info", write("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n" +
                                               size_and_entries)});
  }
};

TEST_F(Plot, AHistoryHasItsToleranceAndItsStep) {
  EXPECT_THAT(
      plot_of({"solve", "poisson2d:30", "--precond", "jacobi", "--rtol", "1e-6"}),
      AllOf(HasSubstr(">poisson2d:30<"), HasSubstr(">tolerance 1e-06<"), HasSubstr(">1e-6<"),
            HasSubstr(">cg with jacobi: converged after"), HasSubstr("<path d=\"M")));
}

TEST_F(Plot, AHistoryIsWrittenThoughNotSolved) {
  EXPECT_THAT(plot_of({"solve", "poisson2d:30", "--method", "cg", "--max-iterations", "3"}, 1),
              HasSubstr("not solved: max-iterations after 3 iterations"));
}

/// A solve of one step that ended at `history.back()`.
Report report_with(const std::vector<double>& history) {
  const std::int64_t iterations = std::ssize(history) - 1;
  return {
      .iterations = iterations,
      .history = history,
      .choices = {{.method = Method::cg, .iterations = iterations, .residual = history.back()}}};
}

TEST(HistoryPlot, AMillionIterationsGiveASmallFileThatKeepsASpike) {
  std::vector<double> history(1'000'001);
  for (std::size_t i = 0; i < history.size(); ++i) history[i] = 1e-3 / (1 + i % 7);
  history[500'000] = 1;
  const std::string svg = cli::history_plot(report_with(history), 1e-8, "a");
  EXPECT_LT(svg.size(), 25'000);
  EXPECT_THAT(svg, HasSubstr("L404.0 76.0"));  // the middle of the top edge
}

TEST(HistoryPlot, ZeroAndInfinityLieOnTheEdgesAndNanIsAGap) {
  const Report report = report_with({0, INFINITY, NAN, INFINITY, 0});
  EXPECT_THAT(cli::history_plot(report, 1e-8, "a"),
              AllOf(HasSubstr("d=\"M84.0 436.0L244.0 76.0M564.0 76.0L724.0 436.0\""),
                    HasSubstr(">\u221E<")));
}

TEST(HistoryPlot, EachStepIsLabelledInItsOwnColour) {
  Report report = report_with({1, 0.5, 0.4, 1e-9});
  report.choices = {{.method = Method::cg, .reason = Reason::too_slow, .iterations = 2},
                    {.method = Method::lu, .skipped = true, .reason = Reason::out_of_memory},
                    {.method = Method::gmres, .iterations = 1}};
  const std::string svg = cli::history_plot(report, 1e-8, "a");
  const auto colour_of = [&](const std::string& label) {
    return svg.substr(svg.rfind('#', svg.find(label)), 7);
  };
  const std::string first = colour_of(">1. cg: too-slow after 2 iterations<");
  const std::string third = colour_of(">3. gmres: converged after 1 iteration<");
  EXPECT_NE(first, third);
  EXPECT_THAT(svg, AllOf(HasSubstr("fill=\"none\" stroke=\"" + first),
                         HasSubstr("fill=\"none\" stroke=\"" + third),
                         HasSubstr(">2. lu: skipped, out-of-memory<")));
}

TEST_F(Plot, AHistoryMayHoldNoIterationsZeroOrOverflow) {
  EXPECT_THAT(plot_of({"solve", small_case("zero_rhs.mtx"), "-b", small_case("zero_rhs.rhs.mtx")}),
              HasSubstr("after 0 iterations"));
  write("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n2\n");
  EXPECT_THAT(plot_of({"solve", path("a.mtx"), "--rtol", "0"}),
              AllOf(HasSubstr("residual 0<"), Not(HasSubstr(">tolerance"))));
  write("a.mtx", "%%MatrixMarket matrix array real general\n1 1\n1e-200\n");
  EXPECT_THAT(plot_of({"solve", path("a.mtx"), "-b", write("b.txt", "1e200")}, 1),
              HasSubstr("overflow"));
}

TEST_F(Plot, ATinyPatternShowsItsTrueCells) {
  EXPECT_THAT(pattern_of("2 4 4\n1 1\n1 2\n1 4\n2 3\n"),
              AllOf(HasSubstr("viewBox=\"0 0 4 2\""), HasSubstr("d=\"M0 0.5h2m1 0h1M2 1.5h1\""),
                    Not(HasSubstr("block"))));
}

TEST_F(Plot, ALargePatternIsCountedInBlocks) {
  EXPECT_THAT(plot_of({"info", "poisson2d:200"}),
              AllOf(HasSubstr("entries in a block of 200 x 200"), HasSubstr(">598<")));
}

TEST_F(Plot, ScatteredEntriesStillGiveASmallFile) {
  std::minstd_rand random;
  std::string entries = "1000 1000 100000\n";
  for (int k = 0; k < 100'000; ++k) {
    const auto place = random() % 1'000'000;
    entries += fmt::format("{} {}\n", place / 1000 + 1, place % 1000 + 1);
  }
  EXPECT_THAT(pattern_of(entries), HasSubstr("entries in a block of 5 x 5"));
}

TEST_F(Plot, APatternMayBeEmptyOrThin) {
  for (const char* empty : {"0 0 0\n", "0 7 0\n", "5 5 0\n", "5000 5000 0\n"}) {
    EXPECT_THAT(pattern_of(empty), AllOf(HasSubstr(", 0 nonzeros"), Not(HasSubstr("<path"))));
  }
  EXPECT_THAT(pattern_of("1 2000000 1\n1 2000000\n"),
              AllOf(HasSubstr("a block of 1 x 10,000"), HasSubstr("d=\"M199 0.5h1\"")));
}

TEST_F(Plot, AnyFileNameStaysText) {
  // Markup, UTF-8, a control character, Latin-1, a surrogate and U+FFFF.
  const std::string matrix = write("<a&b>]]>\u00e9\x01\xe9-\xed\xa0\x80-\xef\xbf\xbf.mtx",
                                   "%%MatrixMarket matrix array real general\n1 1\n2\n");
  for (const char* command : {"info", "solve"}) {
    EXPECT_THAT(plot_of({command, matrix}),
                HasSubstr("&lt;a&amp;b&gt;]]&gt;\u00e9\uFFFD\uFFFD-\uFFFD\uFFFD\uFFFD-"
                          "\uFFFD\uFFFD\uFFFD.mtx</text>"));
  }
}

}  // namespace
}  // namespace treadle::test
