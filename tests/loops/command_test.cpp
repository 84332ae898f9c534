// Runs the real `treadle-loops`.
#include <filesystem>

#include "loops/verify/process.hpp"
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
      "#include <real.h>\nvoid g(int n, real *a) { for (int i = 0; i < n; i++) a[i * i] = 0; }";
  const Finished result =
      run({"rewrite", "-I", folder_.path("include"), "-DREAL=float", folder_.write("g.c", text),
           "--function", "g", "-o", folder_.path("out.c")});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output,
              HasSubstr("g.c:2:56: left as it is: the subscript of a is not affine"));
  EXPECT_EQ(Source::read(folder_.path("out.c")).text, text);
}

}  // namespace
}  // namespace treadle::loops
