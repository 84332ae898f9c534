// Whole programs, rewritten once and then built in ways that the analysis did not see.
#include "support.hpp"

namespace treadle::loops {
namespace {

struct Build {
  std::string flag;
  std::string output;  // of the original
};

struct Program {
  std::string name;
  std::vector<Build> builds;
};

void PrintTo(const Program& program, std::ostream* out) {
  *out << program.name;
}

const std::vector<Program> kPrograms{
    {"hidden_reads", {{"-DOTHER", "200000 2\n200000\n3\n200000\n200000\n200000\n"}}},
    {"large_sizes", {{"-ftrapv", "2\n26\n2\n26\n"}}},
    {"narrower_key", {{"-O1", "1\n"}, {"-DREAL=float", "-1\n"}}},
    {"openmp_words", {{"-O1", "250\n"}}},
    {"other_macros",
     {{"-DOTHER", "199999\n0\n200000\n400000\n100000000000000000\n7\n18021\n-1 65536\n"}}},
    {"other_types",
     {{"-DREAL=double",
       "0.33333333333333331\n1.0158730158730158\n0.15593222681670899\n387.32362925447524\n"}}},
    {"rounding", {{"-DFIRST=0", "11111111"}, {"-DFIRST=1", "11111111"}}},
    {"scans", {{"-ftrapv", "1001 3000999\n33341 33342\n50 60 60\n2147483647\n363\n"}}}};

class LoopPrograms : public testing::TestWithParam<Program> {};

TEST_P(LoopPrograms, PrintWhatTheOriginalsDo) {
  const Rewriting rewriting =
      rewrite({.source = Source::read(TREADLE_LOOP_TESTS "/programs/" + GetParam().name + ".c"),
               .compiler_flags = {"-DNDEBUG"},
               .function = "f",
               .spares_small_nests = false});
  EXPECT_THAT(texts_of(rewriting.outcomes),
              testing::AllOf(Not(IsEmpty()), testing::Each(HasSubstr(" parallel "))));
  EXPECT_THAT(texts_of(rewriting.refusals), IsEmpty());

  for (const std::string& compiler : c_compilers()) {
    for (const auto& [flag, output] : GetParam().builds) {
      EXPECT_EQ(output_of(compiler, rewriting.text, {"-ffp-contract=off", flag}), output)
          << compiler << ' ' << flag << '\n'
          << rewriting.text;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Loops, LoopPrograms, testing::ValuesIn(kPrograms), kCaseName);

}  // namespace
}  // namespace treadle::loops
