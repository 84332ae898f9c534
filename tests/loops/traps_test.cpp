// C in which a careless rewrite would compile, and be wrong.
#include "support.hpp"

namespace treadle::loops {
namespace {

TEST(LoopTraps, ATemporaryKeepsItsValueWhereALoopHasOneIteration) {
  expect_verified(marked("int n, int d[n][n]", R"(
for (int k = 0; k < n; k++) for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) {
  int t = d[i][k] + d[k][j]; if (t < d[i][j]) d[i][j] = t; })"));
  expect_verified(with_steps(marked("int n, int m, double *a, double *c", R"(
for (int i = 0; i < n; i++) { double s = 0; for (int j = 0; j < m; j++) s += a[i * m + j]; c[i] = s; })"),
                             "partition"));
}

TEST(LoopTraps, ASubscriptWithinAMemberStillWraps) {
  EXPECT_THAT(rewrite(whole(R"(struct R { double h[7]; };
void f(unsigned n, struct R *r) {
  for (unsigned i = 0; i < n; i++) { struct R *q = r + i; q->h[(i - 1) % 7] += 1; } })"))
                  .text,
              HasSubstr("q->h[((unsigned int)i - 1) % 7]"));
}

TEST(LoopTraps, AReductionTouchesOnlyWhatTheOriginalDoes) {
  EXPECT_THAT(rewrite(marked("int n, int *restrict bins, int *restrict x",
                             "for (int i = 0; i < n; i++) bins[i % 8] += x[i];"))
                  .text,
              HasSubstr("if (n >= 8 &&"));
}

TEST(LoopTraps, APointerIsReadOnlyOnceTheOuterLoopIsEntered) {
  const std::string text = rewrite(whole(R"(struct M { int cols; };
void f(int n, const struct M *p, double a[restrict][4096]) {
  for (int i = 0; i < n; i++) for (int j = 0; j < p->cols; j++) a[i][j] = 1; })"))
                               .text;
  EXPECT_LT(text.find("if (n >= 1"), text.find("p->cols"));
}

TEST(LoopTraps, ACounterMaySizeALaterArray) {
  EXPECT_THAT(rewrite(whole(R"(int f(int n, double *a) {
  int i; for (i = 0; i < n; i++) a[i] = 1;
  char v[i + 1]; return sizeof v; })"))
                  .text,
              testing::ContainsRegex("\n *i = "));
}

TEST(LoopTraps, ASumMayBeStoredThroughAStar) {
  expect_verified(marked("int n, int m, int *x, int *y", R"(
for (int i = 0; i < n; i++) { int c = 0; for (int j = 0; j < m; j++) if (x[j * n + i] > 0) c++; *(y + i) = c; })"));
}

TEST(LoopTraps, ALoopMayRunAtHalfASize) {
  EXPECT_THAT(rewrite(marked("int n, int *x, int *y", R"(
for (int i = 0; i < n; i++) for (int j = 1; j < i; j++) if (i == n - i) x[j * 300 + i] ^= y[i * 300 + j / 2] * j;)"))
                  .refusals,
              IsEmpty());
}

TEST(LoopTraps, ASumBesideAStoreIsRightUnderEveryCompiler) {
  const std::string text = rewrite(whole(R"(#include <stdio.h>
__attribute__((noinline)) unsigned f(int n, unsigned *x) { unsigned sum = 0;
  for (int i = 0; i < n; i++) { sum += x[i] + i; x[i] = 1; }
  return sum; }
static unsigned x[60000];
int main(void) { printf("%u", f(60000, x)); })"))
                               .text;
  for (const std::string& compiler : c_compilers())
    EXPECT_EQ(output_of(compiler, text, {"-O1"}), "1799970000");
}

TEST(LoopTraps, AreLeftAlone) {
  for (
      const std::string code :
      {R"(double a[99][64]; void f(void) { for (int i = 1; i < 99; i++) {
          const double *p = &a[0][0]; for (int j = 0; j < 64; j++) a[i][j] += p[(i - 1) * 64 + j]; } })",
       R"(int expect(int); void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = expect(i); })",
       R"(static int fminus(int a, int b) { return a - b; }
          int f(int n, int *x) { int s = 0; for (int i = 0; i < n; i++) s = fminus(s, x[i]); return s; })",
       R"c(void f(int n, int *a) { _Pragma("GCC ivdep") for (int i = 0; i < n; i++) a[i] = i; })c"}) {
    EXPECT_THAT(rewrite(whole(code)).text, Not(HasSubstr("omp parallel"))) << code;
  }
}

}  // namespace
}  // namespace treadle::loops
