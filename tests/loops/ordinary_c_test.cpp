// C as people write it.
#include "support.hpp"

namespace treadle::loops {
namespace {

struct Idiom {
  std::string name;
  std::string code;
  std::string expected = "#pragma omp parallel for";  // in the new text
  bool reassociate = false;
};

void PrintTo(const Idiom& idiom, std::ostream* out) {
  *out << idiom.name;
}

const std::vector<Idiom> kIdioms{
    {"MacrosAndTypedefs", R"(
typedef float real;
#define N 300
#define AT(m, i, j) m[(i) * N + (j)]
#define FOR(i, n) for (int i = 0; i < (n); i++)
#define MAX(a, b) ((a) > (b) ? (a) : (b))
real u[N * N], v[N * N];
void f(void) { FOR(i, N) FOR(j, N) AT(u, j, i) = MAX(AT(v, i, j), (real)(i - j)); })",
     "N - 1"},
    {"CounterInsideAMacro", R"(
#define HERE a[i][j]
#define SWAP(x, y) do { double t = x; x = y; y = t; } while (0)
void f(int n, double a[restrict n][n], double b[restrict n][n]) {
  for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) { HERE += i; SWAP(HERE, b[i][j]); } })"},
    {"DownwardAndStrided", R"(
void f(int n, int m, double a[restrict n][m]) {
  for (int i = n - 2; i >= 0; --i) for (int j = m - 1; j > 0; j = j - 3) a[i][j] += a[i + 1][j]; })"},
    {"BoundsThatAFlagChooses", R"(
void f(int n, int m, int p, double *restrict a, double *restrict b) {
  for (int i = 0; i < (p ? m : n); i++) a[i] += i;
  for (int i = 0; i < (p > 0 ? n / p : n); i++) b[i] += i; })"},
    {"SemicolonAfterAContinuedLine", R"(
void f(int n, double *restrict a) {
  for (int i = 0; i < n; i++) a[i] = 1  // one \
  ; still the comment
  \
  ; })"},
    {"ScansWithTemporaries", R"(
long f(int n, const int *restrict x, long *restrict y, long *restrict z) { long q = 1, r = 2, u = 0;
  for (int i = 0; i < n; i++) { long t = q + 1; y[i] = t * 3; q += x[i]; }
  for (int i = 0; i < n; i++) { r += x[i]; u = 2 * r; z[i] = u - y[i]; }
  return q + r + u; })",
     "A scan:"},
    {"Countdowns", R"(
#include <stddef.h>
long f(size_t n, int m, double a[restrict n][n], double *restrict b) { unsigned k; int j;
  for (size_t i = n; i-- > 0;) for (size_t c = n; c-- > 0;) if (i + 1 < n) a[i][c] += a[i + 1][c];
  for (j = m - 9; j-- > 0;) b[j] *= j;
  for (k = n; k-- > 0;) a[k][0] -= k;
  return j + (long)k; })"},
    {"ConditionsAndDivisions", R"(
#include <math.h>
static inline double square(double x) { return x * x; }
void f(int n, double *restrict a, double *restrict b, const double *restrict c) {
  for (int i = -3; i != n; i++) {
    if (i % 2 == 0 && i > 0) a[i] = b[i] = sqrt(c[i / 2]); else if (i > 0) a[i] = i > 2 ? square(c[(i - 3) % 5]) : 1;
    if (i >= 0 && c[i] > 1.0) { b[i] *= 2; } else if (i > 4) a[i] -= 1;
  } })"},
    {"OldStyleTemporaries", R"(
void f(int n, double a[restrict n][n], double x[restrict n], double y[restrict n]) {
  int i, j; double t, s;
  for (i = 0; i < n; i++) { s = 0; for (j = 0; j < n; j++) { t = a[i][j] * x[j]; s += t * t; } y[i] = 1 / s; }
  for (i = 0; i < n; i++) { t = y[i]; y[i] = x[i]; x[i] = t; } })"},
    {"ScalarsInAnElimination", R"(
void f(int n, double a[restrict n][n]) {
  for (int k = 0; k < n; k++) { const double pivot = a[k][k];
    for (int i = k + 1; i < n; i++) { double factor = a[i][k] / pivot;
      for (int j = k + 1; j < n; j++) a[i][j] -= factor * a[k][j]; } } })"},
    {"SumIntoAnElementThatItReads", R"(
void f(int n, double a[restrict n][n], double b[restrict n][n]) {
  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) { double s = 0;
    for (int k = 0; k < n; k++) s += b[j][k];
    a[i][j] = s + a[i][j]; } })",
     "double s;"},
    {"CountersThatAreReadAfterwards", R"(
int f(int n, int m, double a[restrict n][m]) { int i, j;
  for (i = 0; i < n; i++) for (j = i; j < m; j += 2) a[i][j] = 1;
  return i + j; })",
     "j = "},
    {"SizeTAndRowPointers", R"(
#include <stddef.h>
void f(size_t rows, size_t cols, size_t stride, const float *in, float *out) {
  for (size_t r = 1; r < rows - 1; r++) { const float *row = in + r * stride;
    for (size_t c = 1; c + 1 < cols; c++) { size_t at = r * stride + c; out[at] = row[c - 1] + *(row + c + 1) + in[at - stride]; } } })",
     "TL_APART"},
    {"FlatInThreeDimensions", R"(
void f(int l, int m, int n, double *restrict a) {
  for (int i = 1; i < l; i++) for (int j = 0; j < m; j++) for (int k = 1; k <= n; k++)
    a[(i * m + j) * (n + 2) + k] += a[((i - 1) * m + j) * (n + 2) + k + 1]; })"},
    {"Structures", R"(
struct point { double x, y; };
struct cloud { int count; struct point *points; double *norms; double scale; };
void f(struct cloud *c) {
  for (int i = 0; i < c->count; i++) { c->points[i].x *= c->scale; c->norms[i] = c->points[i].x + c->points[i].y; } })"},
    {"LocalArraysAndShadows", R"(
enum { K = 3 };
void f(int n, double t, double a[restrict n][K], double b[restrict n]) {
  for (int i = 0; i < n; i++) { b[i] = t; double w[K];
    for (int k = 0; k < K; k++) { double t = a[i][k]; w[k] = t * t; }
    for (int k = 0; k < K; k++) a[i][k] = w[K - 1 - k] + t; } })"},
    {"TilesByHand", R"(
#define B 32
void f(int n, double a[restrict n][n], double b[restrict n][n]) {
  for (int ii = 0; ii < n; ii += B) for (int j = 0; j < n; j++)
    for (int i = ii; i < (ii + B < n ? ii + B : n); i++) a[i][j] = b[j][i]; })",
     "B == 32"},
    {"WrappingArithmeticOnACounter", R"(
void f(int n, unsigned seed, unsigned long *restrict a) { for (int i = 0; i < n; i++) a[i] = (seed - i) * 2654435761u; })"},
    {"IntegerReductions", R"(
long f(int n, const int a[n][n]) { long sum = 0; int most = 0;
  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) { sum += a[i][j]; if (a[i][j] > most) most = a[i][j]; }
  return sum + most; })",
     "reduction(max : most)"},
    {"TotalsInAMemberAndAnElement", R"(
struct stats { int count; long sum; };
void f(struct stats *p, const int *x, int *totals, int k) {
  for (int i = 0; i < p->count; i++) { p->sum += x[i]; totals[k] ^= x[i]; } })",
     "p->sum = sum_2;"},
    {"TotalsInBranches", R"(
int f(int n, const unsigned char *x, int *restrict dark) {
  int sum = 0; unsigned char most = 0; _Bool any = 0;
  for (int i = 0; i < n; i++) {
    if (x[i] > 50) { sum += x[i]; any |= x[i] == 77; } else { sum--; ++*dark; }
    if (x[i] % 2 && x[i] > most) most = x[i]; }
  return sum + most + any; })",
     "reduction(max : most)"},
    {"ScanInAMember", R"(
struct list { int end; };
void f(int n, struct list *p, int *starts, const int *counts) {
  for (int i = 0; i < n; i++) { starts[i] = p->end; p->end += counts[i]; } })",
     "A scan:"},
    {"BoundsThatAreNotAffineButNeverChange", R"(
static int least(int a, int b) { return a < b ? a : b; }
void f(int n, int p, int bits, double *restrict a, double *restrict b) {
  for (int i = 0; i < n / p; i++) for (int j = 0; j < least(n, 9); j++) a[i * n + j] = j;
  for (int i = 0; i < 1 << bits; i++) b[i] += b[i + (1 << bits)]; })",
     "i < (n / p)"},
    {"SizesOfArrays", R"(
#define COUNT(v) (sizeof(v) / sizeof *(v))
double table[90][100];
void f(void) { for (unsigned long i = 0; i < sizeof table / sizeof table[0]; i++)
  for (unsigned long j = 0; j < COUNT(table[0]); j++) table[i][j] += i; })",
     "(COUNT(table[0]))"},
    {"TemporariesInBranches", R"(
void f(int n, double *restrict a, double *restrict b) { double t, u;
  for (int i = 0; i < n; i++) {
    if (a[i] > 1) t = a[i]; else t = -a[i];
    if (t > b[i]) { u = b[i]; b[i] = t; a[i] = u; } } })"},
    {"TemporariesThatAreReadAfterwards", R"(
int sum;
int f(int n, int m, int a[restrict n][m]) { int t = 0;
  for (int i = n - 1; i >= 0; i -= 3) { sum = 0; for (int j = 0; j < m; j++) { t = a[i][j] + j; sum += t * t; } }
  return t; })",
     "sum = sum_2;"},
    {"InterleavedChannels", R"(
void f(int rows, int width, int *image) {
  for (int r = 1; r < rows; r++) for (int x = 0; x < width / 2; x++) for (int c = 0; c < 3; c++)
    image[3 * (r * (width / 2) + x) + c] += image[3 * ((r - 1) * (width / 2) + x) + 2 - c]; })"},
    {"AWindowStaysInsideTheVectorLoop", R"(
void f(int n, double a[restrict n][n], double b[restrict n][n], const double w[restrict 3][3]) {
  for (int i = 1; i < n - 1; i++) for (int j = 1; j < n - 1; j++) { double s = 0;
    for (int p = 0; p < 3; p++) for (int q = j - 1; q <= j + 1; q++) s += w[p][q - j + 1] * a[i + p - 1][q];
    b[i][j] = s; } })",
     "double s;"},
    {"AScanBesideAReduction", R"(
_Bool f(int n, const int *x, short *s) { _Bool all = 1;
  for (int i = 1; i < n; i++) { all &= x[i] > 0; s[i] = s[i - 1] + x[i]; }
  return all; })",
     "reduction(& : all)"},
    {"IntegerScan",
     "void f(int n, long *s, const long *x) { for (int i = 1; i < n; i++) s[i] = s[i - 1] + x[i]; "
     "}",
     "A scan:"},
    {"ScanInPlaceDownwards",
     "void f(int n, int *s) { for (int i = n - 2; i >= 0; i--) s[i] += s[i + 1]; }", "A scan:"},
    {"ExclusiveScan", R"(
int f(int n, int *restrict starts, const int *restrict counts) { int total = 0;
  for (int i = 0; i < n; i++) { starts[i] = total; total += counts[i]; }
  return total; })",
     "A scan:"},
    {"FloatingScan",
     "void f(int n, double *s, const double *x) { for (int i = 1; i < n; i++) s[i] = x[i] + s[i - "
     "1]; }",
     "A scan:", true},
    {"DotProduct",
     "void f(int n, const double *x, const double *y, double *dot) { for (int i = 0; i < n; i++) "
     "*dot += x[i] * y[i]; }",
     "reduction(+ : dot_2)", true},
    {"VectorSums", R"(
void f(int n, double a[restrict n][n], double *restrict x, double *restrict y) {
  for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) y[i] -= a[i][j] * x[j]; })",
     "simd reduction(+ : y0", true}};

class OrdinaryC : public testing::TestWithParam<Idiom> {};

TEST_P(OrdinaryC, BecomesParallelAndKeepsItsResults) {
  Request request = whole(GetParam().code);
  request.reassociate = GetParam().reassociate;
  EXPECT_THAT(rewrite(request).text, HasSubstr(GetParam().expected));
  expect_verified(request);
}

INSTANTIATE_TEST_SUITE_P(Loops, OrdinaryC, testing::ValuesIn(kIdioms), kCaseName);

TEST(LoopRewriting, KeepsWhatMustStayInOrder) {
  for (const char* body :
       {"s += x[i];", "x[i + 1] = x[i] + 1;", "k = k * 2 + 1;", "k += x[i];", "k += k;",
        "k = i - k;", "if (k < 9) k += i;", "if (x[i] > 0) s = i; x[i] = s;",
        "if (x[i] > 0) s = 1; else if (x[i] < -1) s = 2; x[i] = s;",
        "if (x[i] > 0) k++; else k *= 2;", "if (x[i] > 0) k++; else k = 0;",
        "if (x[i] > 0) x[i] = k++;", "if (i > k) { k = i; x[i] = 0; }"}) {
    const Request request =
        whole(fmt::format("double f(int n, double *x) {{ double s = 0; int k = 0; for (int i = 0; "
                          "i < n; i++) {{ {} }} return s + k; }}",
                          body));
    EXPECT_EQ(rewrite(request).text, request.source.text);
  }
}

/// What the program prints, as it is and rewritten.
std::pair<std::string, std::string> outputs_of(const Request& request, const std::string& flag) {
  const ScratchFolder folder;
  const auto output = [&](const std::string& text) {
    EXPECT_EQ(folder
                  .run({"cc", "-O2", "-fopenmp", "-Wall", "-Werror", flag,
                        folder.write("a.c", text), "-o", folder.path("a")})
                  .output,
              "");
    return folder.run({folder.path("a")}).output;
  };
  const std::string rewritten = rewrite(request).text;
  EXPECT_THAT(rewritten, HasSubstr("omp parallel"));
  return {output(request.source.text), output(rewritten)};
}

TEST(LoopRewriting, FallsBackWhereItsAssumptionsFail) {
  Request request = whole(R"(#include <stdio.h>
static double data[200000];
void f(int n, int stride, double *a, const double *b) {
  int i, j;
  for (j = 0; j < n; j++) for (i = 0; i < n; i++) a[i * stride + j] = 0.5 * a[i * stride + j] + b[i * stride + j + STEP] + i;
}
int main(void) {
  const int cases[][2] = {{300, 100000}, {300, 301}, {300, 0}, {7, 100000}, {-1, 100000}};
  for (int c = 0; c < 5; c++) {
    for (int k = 0; k < 200000; k++) data[k] = k % 17;
    f(250, cases[c][0], data + 1000, data + 1000 + cases[c][1]);
    double sum = 0;
    for (int k = 0; k < 200000; k++) sum += data[k] * (k % 13);
    printf("%a\n", sum);
  }
})");
  request.compiler_flags = {"-DSTEP=0"};
  for (const char* flag : {"-DSTEP=0", "-DSTEP=-300"}) {
    const auto [before, after] = outputs_of(request, flag);
    EXPECT_EQ(std::count(before.begin(), before.end(), '\n'), 5);
    EXPECT_EQ(after, before);
  }
}

TEST(LoopRewriting, DividesAndLoadsATotalOnlyWhereTheOriginalDoes) {
  const auto [before, after] = outputs_of(whole(R"(#include <stdio.h>
static int a[90000];
__attribute__((noinline)) void f(int n, int p, int *restrict total,
    int *restrict count, int *restrict least, int *restrict bins) {
  for (int k = 0; k < p; k++) for (int i = 0; i < n / p; i++) a[i] += k;
  for (int i = 0; i < n; i++) if (p > 3) *total += a[i];
  for (int i = 0; i < n; i++) if (a[i] < 0) ++*count;
  for (int i = 0; i < n; i++) if (a[i] < 0 && a[i] < *least) *least = a[i];
  for (int i = 0; i < n; i++) if (a[i] < 0) bins[i % 4] += a[i];
}
int main(void) {
  int total = 0;
  for (volatile int p = -1; p < 6; p++) f(90000, p, p > 3 ? &total : 0, 0, 0, 0);
  printf("%d", total);
})"),
                                          "-O0");
  EXPECT_THAT(before, testing::MatchesRegex("[1-9][0-9]+"));
  EXPECT_EQ(after, before);
}

TEST(LoopRewriting, FollowsNoNullPointerThatTheOriginalAvoids) {
  const auto [before, after] = outputs_of(whole(R"(#include <stdio.h>
struct Table { int n, *data; struct Table *next; };
static int a[90000], b[90000];
void f(int n, int mode, struct Table *weights, struct Table *extra, struct Table *list) {
  for (int i = 0; i < n; i++) { a[i] += i % 7; if (mode == 1) a[i] += weights->data[i]; }
  for (int i = 0; mode == 1 && i < extra->n; i++) a[i]++;
  for (int i = 0; i < n; i++) if (a[i] < 0) a[i] = list->next->data[i];
}
int main(void) {
  struct Table last = {90000, b, 0}, first = {90000, b, &last};
  f(90000, 0, 0, &last, &first);
  f(90000, 0, &last, 0, &first);
  f(90000, 0, &last, &last, &last);
  f(90000, 0, &last, &last, 0);
  f(90000, 1, &last, &last, &first);
  printf("%d", a[89998]);
})"),
                                          "-O0");
  EXPECT_EQ(before, "31");
  EXPECT_EQ(after, before);
}

TEST(LoopRewriting, KeepsTheCommentsBesideTheStatements) {
  Request request =
      marked("int n, int *restrict a, int *restrict b", R"(for (int i = 0; i < n; i++) {  // rows
  /* first,
     the copy */
  b[i] = a[i];  // old; {
  a[i] = /* new */ b[i] + 1;
  // done
})");
  request.spares_small_nests = false;
  EXPECT_THAT(rewrite(request).text, HasSubstr(R"(
        // rows
        /* first,
           the copy */
        b[i] = a[i];  // old; {
        a[i] = /* new */ b[i] + 1;
        // done
    })"));
}

TEST(LoopRewriting, LeavesASmallNestToItsOriginalLoops) {
  const std::string loop = "for (int i = 0; i < n; i++) a[i] = 1;";
  const Request request = marked("int n, int *a", loop);
  EXPECT_THAT(rewrite(request).text, testing::AllOf(HasSubstr("if (n >= "), HasSubstr(loop)));
  EXPECT_THAT(rewrite(with_steps(request, "parallel(i)")).text, Not(HasSubstr(loop)));
}

TEST(LoopRewriting, SaysWhereReassociationWouldHelp) {
  const auto over = [](const std::string& body) {
    return marked("int n, double *restrict x, double *restrict s",
                  "for (int i = 1; i < n; i++) " + body);
  };
  for (const char* body : {"*s += x[i];", "s[i] = s[i - 1] + x[i];"}) {
    EXPECT_THAT(rewrite(over(body)).outcomes.at(0).text, HasSubstr("--reassociate would let S1"));
    EXPECT_THAT(complaint_about(with_steps(over(body), "parallel(i)")),
                HasSubstr("--reassociate allows it"));
  }
  const Request recurrence = over("s[i] = 2 * s[i - 1] + x[i];");
  EXPECT_THAT(rewrite(recurrence).outcomes.at(0).text, Not(HasSubstr("--reassociate")));
  EXPECT_THAT(complaint_about(with_steps(recurrence, "parallel(i)")),
              Not(HasSubstr("--reassociate")));
}

TEST(LoopRewriting, ChangesNoByteOutsideTheNestAndKeepsLineEndings) {
  const std::string head =
      "\xEF\xBB\xBF// caf\xE9\r\nvoid f(int n, double *a) {\r\n#pragma scop // here\r\n\t";
  const std::string tail = " /* end */\r\n#pragma endscop\r\n}";
  const std::string text =
      rewrite(
          {.source = {"nest.c",
                      head + "for (int i = 0; i < n; i++)\r\n\t\ta[i] = 1 +\r\n\t\t\ti ;" + tail}})
          .text;
  EXPECT_THAT(text, testing::AllOf(testing::StartsWith(head + '{'), testing::EndsWith('}' + tail),
                                   HasSubstr("omp parallel")));
  EXPECT_THAT(text, Not(testing::ContainsRegex("[^\r]\n")));
}

}  // namespace
}  // namespace treadle::loops
