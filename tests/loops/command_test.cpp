// Runs the real `treadle-loops`.
#include <filesystem>

#include "support.hpp"

namespace treadle::loops {
namespace {

class LoopsCommand : public testing::Test {
 protected:
  Finished run(Texts arguments) const {
    arguments.insert(arguments.begin(), TREADLE_LOOPS_PROGRAM);
    return folder_.run(arguments);
  }

  ScratchFolder folder_;
  std::string file_ = folder_.write(
      "a \"<b>\".c",
      marked("int n, double a[n][n]",
             "for (int i = 1; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = a[i - 1][j];")
          .source.text);
};

TEST_F(LoopsCommand, ExplainsInTextJsonAndAPicture) {
  EXPECT_THAT(run({"explain", file_}).output,
              testing::AllOf(HasSubstr("S1 -> S1  a  (1,0)  flow"),
                             HasSubstr("j (line 3): parallel"), HasSubstr("a with s = c")));
  const Finished json = run({"explain", file_, "--json", "--plot", folder_.path("p.svg")});
  EXPECT_EQ(json.status, 0);
  EXPECT_THAT(json.output,
              testing::AllOf(testing::StartsWith("{"), HasSubstr(R"(a \"<b>\".c")"),
                             testing::ContainsRegex("\"distance\": \\[\n +1,\n +0\n")));
  EXPECT_THAT(Source::read(folder_.path("p.svg")).text, HasSubstr("flow dependence"));
}

TEST_F(LoopsCommand, RewritesAndVerifies) {
  EXPECT_THAT(run({"verify", file_}).output,
              HasSubstr(":3:1: verified: the same results, bit for bit"));
  EXPECT_EQ(run({"rewrite", file_, "-o", folder_.path("new.c")}).status, 0);
  EXPECT_THAT(Source::read(folder_.path("new.c")).text, HasSubstr("#pragma omp parallel for"));
}

TEST_F(LoopsCommand, DoesNotCallAnUnchangedNestVerified) {
  const Request serial =
      marked("int n, int *a", "for (int i = 1; i < n; i++) a[i] = a[i - 1] / 2;");
  EXPECT_THAT(run({"verify", folder_.write("serial.c", serial.source.text)}).output,
              testing::AllOf(HasSubstr(":3:1: unchanged: "), Not(HasSubstr("verified"))));
}

TEST_F(LoopsCommand, ReplacesNoInputUnderAnyName) {
  const std::string text = "#include \"types.h\"\n" + Source::read(file_).text;
  const std::string header = folder_.write("types.h", "typedef int size;");
  const std::string file = folder_.write("b.c", text);
  std::filesystem::create_symlink(file, folder_.path("link.svg"));
  std::filesystem::create_hard_link(file, folder_.path("twin.c"));
  for (const Texts& command : {Texts{"rewrite", file, "-o", file},
                               {"rewrite", file, "-o", folder_.path("link.svg")},
                               {"rewrite", file, "-o", folder_.path("twin.c")},
                               {"rewrite", file, "-o", header},
                               {"explain", file, "--plot", folder_.path("link.svg")}}) {
    const Finished result = run(command);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.output, HasSubstr("would replace the input"));
  }
  EXPECT_EQ(Source::read(file).text, text);
  EXPECT_EQ(Source::read(header).text, "typedef int size;");
}

TEST_F(LoopsCommand, LeavesTheOutputAloneAfterAnIllegalStepOrBadInput) {
  const std::string output = folder_.write("out.c", "precious");
  EXPECT_EQ(run({"rewrite", file_, "-o", output, "--apply", "parallel(i)"}).status, 1);
  EXPECT_EQ(run({"rewrite", file_, "-o", output, "--apply", "parallel(q)"}).status, 2);
  EXPECT_EQ(run({"rewrite", folder_.path("absent.c"), "-o", output}).status, 2);
  EXPECT_EQ(run({"rewrite", folder_.write("broken.c", "int f( {"), "-o", output}).status, 2);
  EXPECT_EQ(Source::read(output).text, "precious");
}

TEST_F(LoopsCommand, TakesHeadersAndMacrosAndReportsWhatItLeaves) {
  std::filesystem::create_directory(folder_.path("include"));
  folder_.write("include/real.h", "typedef REAL real;");
  const std::string text =
      "#include <real.h>\nvoid g(int n, real *a) { for (int i = 0; i < n; i++) a[i] = h(); }";
  const Finished result =
      run({"rewrite", "-I", folder_.path("include"), "-DREAL=float", folder_.write("g.c", text),
           "--function", "g", "-o", folder_.path("out.c")});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output, HasSubstr("g.c:2:61: left as it is: the call of h may have"));
  EXPECT_EQ(Source::read(folder_.path("out.c")).text, text);
}

TEST_F(LoopsCommand, TakesAllFunctionsWithTheFlagsOfABuild) {
  std::filesystem::create_directories(folder_.path("build/my headers"));
  folder_.write("build/my headers/real.h", "typedef REAL real;");
  const std::string file = folder_.write("g.c", R"(#include <real.h>
void fill(int n, real *a) { for (int i = 0; i < n; i++) a[i] = VALUE; }
void idle(void) {}
void search(int n, real *a) { for (int i = 0; i < n; i++) if (a[i]) break; })");
  folder_.write("build/compile_commands.json",
                fmt::format(R"([{{"directory": "{}", "file": "../g.c", "command":
"gcc -I 'my headers' -DREAL=\"long double\" -fopenmp -fipa-pta -Werror -MD -MF -Dx.d -o g.o -c ../g.c"}}])",
                            folder_.path("build")));
  const Finished result = run({"rewrite", file, "--all", "-p", folder_.path("build"), "-o",
                               folder_.path("out.c"), "--", "-D", "VALUE=1", "-Wall"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output,
              testing::MatchesRegex("function +line +outcome\n"
                                    "fill +2 +rewritten: parallel i.*\n"
                                    "search +4 +left as it is: break ends the loop.*\n"
                                    ".*g.c: threads in 1 of the 2 functions with loops\n"));
  const Finished absent =
      run({"rewrite", file_, "--all", "-p", folder_.path("build/compile_commands.json")});
  EXPECT_EQ(absent.status, 2);
  EXPECT_THAT(absent.output, HasSubstr("it has no command for"));
}

}  // namespace
}  // namespace treadle::loops
