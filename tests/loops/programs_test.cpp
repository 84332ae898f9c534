// Whole programs, rewritten once and then built in ways that the analysis did not see.
#include "loops/verify/process.hpp"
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
    {"openmp_words", {{"-O1", "250\n"}}},
    {"other_macros",
     {{"-DOTHER", "199999\n0\n200000\n400000\n100000000000000000\n7\n18021\n-1 65536\n"}}},
    {"other_types",
     {{"-DREAL=double",
       "0.33333333333333331\n1.0158730158730158\n0.15593222681670899\n387.32362925447524\n"}}},
    {"rounding", {{"-DFIRST=0", "11111111"}, {"-DFIRST=1", "11111111"}}},
    {"scans", {{"-ftrapv", "1001 3000999\n33341 33342\n50 60 60\n2147483647\n363\n"}}}};

/// Clang's OpenMP library is a package of its own.
bool has_clang() {
  const ScratchFolder folder;
  return !std::string_view(TREADLE_CLANG).empty() &&
         folder.run({TREADLE_CLANG, "-fopenmp", "-print-file-name=include/omp.h"})
             .output.starts_with('/');
}

class LoopPrograms : public testing::TestWithParam<Program> {};

TEST_P(LoopPrograms, PrintWhatTheOriginalsDo) {
  const Rewriting rewriting =
      rewrite({.source = Source::read(TREADLE_LOOP_PROGRAMS "/" + GetParam().name + ".c"),
               .compiler_flags = {"-DNDEBUG"},
               .function = "f",
               .spares_small_nests = false});
  EXPECT_THAT(texts_of(rewriting.outcomes),
              testing::AllOf(Not(IsEmpty()), testing::Each(HasSubstr(" parallel "))));
  EXPECT_THAT(texts_of(rewriting.refusals), IsEmpty());

  const ScratchFolder folder;
  const std::string file = folder.write("new.c", rewriting.text);
  for (const char* compiler : has_clang() ? std::vector{"cc", TREADLE_CLANG} : std::vector{"cc"}) {
    for (const auto& [flag, output] : GetParam().builds) {
      const Finished build = folder.run({compiler, "-w", "-fopenmp", "-ffp-contract=off", flag,
                                         file, "-lm", "-o", folder.path("new")});
      ASSERT_EQ(build.output, "") << compiler << '\n' << rewriting.text;
      EXPECT_EQ(folder.run({"env", "OMP_NUM_THREADS=3", folder.path("new")}).output, output)
          << compiler << ' ' << flag;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Loops, LoopPrograms, testing::ValuesIn(kPrograms), kCaseName);

}  // namespace
}  // namespace treadle::loops
