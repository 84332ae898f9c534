#include "support.hpp"

namespace treadle::loops {
namespace {

struct Reason {
  std::string body;
  std::string cause;  // with its line and column
  std::string remedy;
};

TEST(LoopRefusals, GivePlaceCauseAndRemedyAndChangeNothing) {
  const std::vector<Reason> cases{
      {"a[at[i]] = 1;",
       "3:1: unchanged: two iterations may touch one element of a, whose subscript is not affine: "
       "it is read from at",
       "#pragma omp"},
      {"a[i * i] = 1;", "it multiplies two loop counters", "#pragma omp"},
      {"a[at[i]] += 1;", "the order of floating-point operations is kept", "--reassociate"},
      {"a[i] = k = 2 * k + 1;", "k carries a value from one iteration to the next",
       "from the counter"},
      {"{ int x = i % 3 + k, y = i / 3 % 3 + at[0], z = i / 9 + n; "
       "if (x < 1 || x > n || y < 1 || y > n || z < 1 || z > n) continue; a[k++] = 1; }",
       "k carries a value from one iteration to the next", "from the counter"},
      {"if (at[i] > k) { k = at[i]; a[0] = a[i + 1]; }",
       "the `if` that finds a better k does more than to store", "after the loop"},
      {"if (at[i] > k) { k = at[i]; a[0] = at[i] * at[i]; }", "numbers that cannot fail", "index"},
      {"if (at[i] > k) k = at[i]; else at[i] = 0;", "a better k has an `else`", "of its own"},
      {"if (at[i] > k && a[i] > 0) k = at[i];", "to compare with it last", "before that"},
      {"if (a[i] > k) k = a[i];", "a better k converts what it stores", "one type"},
      {"at[at[i]] *= 2;", "it is read from at", "#pragma omp"},
      {"a[i] = rand();", "4:8: the call of rand may have side effects, as it", "move the call"},
      {"if (a[i] < 0) break;", "4:15: break ends the loop", "found = 1"},
      {"if (a[i] < 0) return;", "4:15: return ends the loop", "found = 1"},
      {"{ if (a[i] < 0) goto out; out:; }", "4:17: goto cannot be analysed", "without it"},
      {"i += at[0];", "4:1: the body changes the loop counter i", "another variable"},
      {"n--;", "3:21: the condition of the loop is not affine: n changes in the nest",
       "before the loop"},
      {"*a++ = 1;", "4:2: the pointer a changes in the nest", "index an array"},
      {"rows[i] = a;", "4:1: a pointer is stored", "a loop of their own"},
      {"rows[i][at[i]] = 1;", "3:1: data decide which memory behind rows is written", "one array"},
      {"*port = i;", "4:1: the access is volatile or atomic", "a plain copy"},
      {"((float *)a)[i] = 1;", "4:2: the pointer changes its type", "index an array"},
      {"{ static int calls; a[i] = calls++; }", "4:3: calls is static", "make it automatic"},
      {"#ifdef X\na[i] = 1;\n#else\na[i] = 2;\n#endif\n",
       "4:1: a preprocessor directive lies inside the nest", "move it out"}};
  for (const auto& [body, cause, remedy] : cases) {
    const Request request =
        marked("int n, int k, double *a, int *at, double **rows, volatile int *port",
               "for (int i = 0; i < n; i++)\n" + body);
    const Rewriting rewriting = rewrite(request);
    EXPECT_THAT(texts_of(rewriting.refusals.empty() ? rewriting.outcomes : rewriting.refusals),
                ElementsAre(testing::AllOf(HasSubstr(cause), HasSubstr(remedy))));
    EXPECT_EQ(rewriting.text, request.source.text);
  }
}

TEST(LoopRefusals, NameWhatIsWrongWithTheHeadOfALoop) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"for (unsigned j = 9; j >= 0; j--)",
       "3:30: the loop counter wraps around in the type unsigned int"},
      {"for (int j = 1; j < n; j *= 2)", "3:24: the loop does not step by adding a constant"},
      {"for (int j = 0; j < a[0]; j++)", "a[0] changes in the nest"},
      {"for (int j = n; --j > 0;)", "3:1: a for loop that lacks a start, a condition or a step"}};
  for (const auto& [head, reason] : cases) {
    EXPECT_THAT(texts_of(rewrite(marked("int n, int *a", head + " a[j] = 0;")).refusals),
                ElementsAre(HasSubstr(reason)));
  }
}

TEST(LoopRefusals, FollowACallToItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"int say(int); static int h(int i) { return say(i); } static int g(int i) { return h(i); }",
       "in g, in h, the call of say may have side effects"},
      {"static int g(int i) { static int seed; return seed++; }",
       "uses seed, a name that has no meaning"},
      {"int seen; static int g(int i) { return i ? g(i - 1) : seen; }", "as it calls itself"},
      {"int n; static int g(int i) { return n; }",
       "uses n, a name that has no meaning or another one here"},
      {"int i; static int g(int k) { return i; }", "the loop counter i is used as a global"},
      {"int s; static int g(int i) {\n#pragma omp barrier\nreturn s; }", "has a pragma of its own"},
      {"int (*g)(int);", "is called through a pointer"}};
  for (const auto& [head, reason] : cases) {
    const std::string counter = head.starts_with("int i;") ? "" : "int i;";
    const Request request = whole(fmt::format(
        "{}\nvoid f(int n, int *a) {{ {} for (i = 0; i < n; i++) a[i] = g(i); }}", head, counter));
    EXPECT_THAT(texts_of(rewrite(request).refusals), ElementsAre(HasSubstr(reason)));
  }
}

TEST(LoopRefusals, SpareTheNeighboursAndInAFunctionTheInnerNests) {
  const Rewriting rewriting = rewrite(whole(R"(void f(int n, double *a, double *b) {
  for (int t = 0; t < 9; t++) {
    for (int i = 0; i < n; i++) a[i] = b[i];
    double *c = a; a = b; b = c;
  }
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = 0;
})"));
  EXPECT_THAT(texts_of(rewriting.outcomes), ElementsAre(testing::StartsWith("3:5: rewritten")));
  EXPECT_THAT(texts_of(rewriting.refusals), ElementsAre(HasSubstr("changes in the nest"),
                                                        "6:1: the loop has a pragma of its own"));
}

TEST(LoopRefusals, CatchAMacroThatMakesTheLoopAndMore) {
  const Request request = whole(
      "#define BOTH a[0] = 2; for (int i = 0; i < n; i++) a[i] = 1\nvoid f(int n, int *a) { BOTH; "
      "}");
  EXPECT_THAT(texts_of(rewrite(request).refusals),
              ElementsAre(HasSubstr("2:25: one macro makes this statement and other code")));
}

TEST(LoopRefusals, EndANestThatIsTooHard) {
  std::string loops;
  std::string sum = "0";
  for (int k = 0; k < 9; ++k) {
    loops += fmt::format("for (int i{0} = 0; i{0} < n; i{0}++) ", k);
    sum += fmt::format(" + {} * i{} % {}", 7 + 12 * k, k, 101 + 2 * k);
  }
  const Request request =
      marked("int n, double *a", fmt::format("{0}a[{1}] = a[({1}) / 3 + i0];", loops, sum));
  EXPECT_THAT(texts_of(explain(request).refusals), ElementsAre(HasSubstr("too hard")));
}

TEST(LoopErrors, NameTheFileAndTheCause) {
  EXPECT_THAT(complaint_about(marked("int n", "x = 1;")),
              HasSubstr("nest.c:3:1: error: use of undeclared identifier 'x'"));
  EXPECT_THAT(complaint_about(whole("void g(void) {}")), HasSubstr("no function f"));
  EXPECT_THAT(complaint_about({.source = {"nest.c", "void g(void) {}"}}), HasSubstr("--function"));
  EXPECT_THAT(complaint_about(whole("void f(void) {\n#pragma scop\n}")),
              HasSubstr("nest.c:2:1: #pragma scop has no #pragma endscop"));
}

}  // namespace
}  // namespace treadle::loops
