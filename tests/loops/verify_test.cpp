// `verify` must not pass what it has not tried.
#include "loops/verify/trials.hpp"
#include "support.hpp"

namespace treadle::loops {
namespace {

TEST(LoopTrials, ReportTheVersionThatDiffers) {
  const Request request = whole("");
  const Verdict verdict = Trials(request).run(R"(
#include "tl_harness.h"
const int tl_may_round = 0, tl_suggestions = 0, tl_pairs = 0;
const char *const tl_statements[] = {"S1", 0};
int tl_trial(int version) {
  const double x[] = {1, version == 2 ? 2.0000000000000004 : 2};
  tl_record("x", x, 0, 2, sizeof *x, "f8*1@0");
  return 1;
})");
  EXPECT_FALSE(verdict.agrees);
  EXPECT_EQ(verdict.text,
            "the nest with its parallel loops reversed differs: number 1 of x is "
            "2.0000000000000004, not 2");
}

TEST(LoopTrials, FindSizesThatRandomOnesMiss) {
  const Request request = marked("int n, int m, int *a",
                                 "for (int i = 0; i < n; i++) if (n == 3 * m + 7777) a[i] = i;");
  EXPECT_THAT(texts_of(verify(request).agreements),
              ElementsAre(HasSubstr("the largest at n = 7777, m = 0")));
}

TEST(LoopTrials, ExceedTheirUsualMemoryIfNothingElseRunsTheNest) {
  const Request request =
      marked("int n, long *a",
             "for (int t = 0; t < n; t++) for (int i = 0; i < 9; i++) a[i * 150000] += t;");
  EXPECT_THAT(texts_of(verify(with_steps(request, "parallel(i)")).agreements),
              ElementsAre(HasSubstr("the largest at n = 2")));
}

TEST(LoopTrials, FailIfAStatementNeverRan) {
  const Request request = marked(
      "int n, int *a", "for (int i = 0; i < n; i++) { a[i] = 0; if (n > 2000000000) a[i] = i; }");
  EXPECT_THAT(texts_of(verify(request).failures),
              ElementsAre(HasSubstr("no sizes were found at which the new loops repeat S2:")));
}

TEST(LoopTrials, FailIfTheRunTimeCheckNeverPassed) {
  const Request request = whole(R"(union cell { int as[50000]; unsigned bits[50000]; };
void f(union cell *u) { for (int i = 0; i < 50000; i++) u->as[i] = u->bits[i] + 1; })");
  EXPECT_THAT(texts_of(verify(request).failures), ElementsAre(HasSubstr("no sizes were found")));
}

TEST(LoopTrials, FailIfTheDataShowNothing) {
  for (const std::string body : {"a[i] = (a[i] - a[i]) / 0.0;", "if (a[i] == 1234.5) a[i] = 0;"}) {
    const Request request = marked("double *a", "for (int i = 0; i < 50000; i++) " + body);
    EXPECT_THAT(texts_of(verify(request).failures), ElementsAre(HasSubstr("no trial gave a new")));
  }
}

TEST(LoopTrials, TryWilderDataIfTheUsualOnesChangeNothing) {
  expect_verified(marked("int *restrict a, float *restrict b", R"(
for (int i = 0; i < 50000; i++) { if (a[i] < 0) a[i] = 0; if (b[i] > 255) b[i] = 255; })"));
}

TEST(LoopTrials, KnowTheTypesThatTheFunctionDeclares) {
  expect_verified(whole(R"(void f(int n, int *restrict y) {
  enum { LO, HI } e; typedef short half;
  for (int i = 0; i < n; i++) { e = y[i] > 5 ? HI : LO; y[i] = (half)e; } })"));
}

TEST(LoopTrials, FailIfTheWholeFileDoesNotCompile) {
  // The trials lack the rest of the function, which here compiles only under its own name.
  const Request request = whole(R"(void f(int n, int *a) {
  _Static_assert(__builtin_strcmp(__FILE__, "nest.c") == 0, "renamed");
  for (int i = 0; i < n; i++) a[i] = i; })");
  const Verification verification = verify(request);
  EXPECT_THAT(texts_of(verification.failures), ElementsAre(HasSubstr("does not compile")));
  EXPECT_THAT(verification.agreements, IsEmpty());
}

TEST(LoopTrials, OverlapThePointersThatTheCheckCompares) {
  Request request = marked("int n, int *a, int *b", "for (int i = 0; i < n; i++) a[i] = b[i] + 1;");
  EXPECT_THAT(texts_of(verify(request).agreements),
              ElementsAre(HasSubstr("in 7 with overlapping pointers")));
  request.compiler_flags = {
      "-D__UINTPTR_TYPE__=_Bool"};  // so that the check passes any two addresses
  EXPECT_THAT(texts_of(verify(request).failures), ElementsAre(HasSubstr("in one block")));
}

}  // namespace
}  // namespace treadle::loops
