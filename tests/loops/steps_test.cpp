#include "support.hpp"

namespace treadle::loops {
namespace {

Request over_a_square(const std::string& body) {
  return marked("int n, double a[restrict n][n], double b[restrict n][n]",
                "for (int i = 1; i < n; i++) for (int j = 1; j < n; j++) {" + body + '}');
}

TEST(LoopSteps, NameTwoIterationsAndTheirElement) {
  EXPECT_EQ(complaint_about(
                with_steps(over_a_square("a[i][j] = a[i - 1][j];"), "parallel(j); parallel(i)")),
            "nest.c:3:1: parallel(i) is illegal: with n = 3, S1(i=1, j=1) writes a[1][1], which "
            "S1(i=2, j=1) then reads");
}

TEST(LoopSteps, MayNotPartATemporaryFromItsUse) {
  const Request request = over_a_square("double t = a[i][j]; b[i][j] = t;");
  EXPECT_THAT(complaint_about(with_steps(request, "fission(i)")), HasSubstr("reads t, which S1"));
  EXPECT_THAT(complaint_about(with_steps(request, "shift(S2,j,1)")), HasSubstr("is illegal"));
  expect_verified(with_steps(request, "interchange(i,j); tile(j,i,4); parallel(j_tile)"));
}

TEST(LoopSteps, ChooseTheDistribution) {
  const auto text = [](const std::string& steps) {
    return rewrite(with_steps(over_a_square("a[i][j] = 1; b[i][j] = 2;"), steps)).text;
  };
  EXPECT_THAT(text("parallel(i, block)"), HasSubstr("parallel for schedule(static)"));
  EXPECT_THAT(text("parallel(j, cyclic, 4)"), HasSubstr("parallel for schedule(static, 4)"));
  EXPECT_THAT(text("tile(i,j); parallel(i_tile, j_tile, cyclic)"),
              HasSubstr("collapse(2) schedule(static, 1)"));
  EXPECT_THAT(text("fission(i)"), HasSubstr("parallel sections"));
  EXPECT_THAT(text("partition(cyclic)"), HasSubstr("for schedule(static, 1) nowait"));
  EXPECT_THAT(text("rotate(j,i)"), HasSubstr("TL_MOD(j + i - 1, (long)n - 1) + 1"));
}

TEST(LoopSteps, TileAStencilInTime) {
  const Request request{.source = Source::read(TREADLE_LOOP_KERNELS "/jacobi_1d.c")};
  EXPECT_THAT(complaint_about(with_steps(request, "skew(i,t,2); tile(t,i)")),
              HasSubstr("tile(t,i) is illegal"));
  expect_verified(with_steps(request, "skew(i,t,2); shift(S2,i,1); tile(t,i,4,16)"));
}

TEST(LoopSteps, ThatMakeNoSenseAreErrorsButNotIllegal) {
  for (const char* steps :
       {"twist(i)", "tile(i,0)", "tile(i,j,2,3,4)", "parallel(i", "parallel()", "interchange(i,i)",
        "shift(i,1)", "parallel(q)", "parallel(i@S7)", "fission(i)", "rotate(i,j)"}) {
    const std::string complaint = complaint_about(with_steps(over_a_square("a[i][j] = 1;"), steps));
    EXPECT_THAT(complaint, HasSubstr(steps));
    EXPECT_THAT(complaint, Not(HasSubstr("illegal")));
  }
}

TEST(LoopSteps, ThatFitNoNestSayWhy) {
  const Request request =
      marked("int n, int *a, int *b",
             "for (int i = 0; i < n; i++) a[i] = 1;\nfor (int j = 0; j < n; j++) b[j] = 1;");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"tile(i); parallel(q)", "there is no loop q, only i, i_tile, j"},
      {"shift(S9,i,1)", "there is no statement S9, only S1, S2"},
      {"shift(S2,i,1)", "no loop i lies around S2"},
      {"parallel(j@S1)", "no loop j lies around S1"},
      {"interchange(i,j)", "its loops must lie one inside the other"},
      {"fission(i)", "no loop i holds a body of several parts"}};
  for (const auto& [steps, reason] : cases)
    EXPECT_THAT(complaint_about(with_steps(request, steps)),
                testing::EndsWith("fits no nest: " + reason));
}

}  // namespace
}  // namespace treadle::loops
