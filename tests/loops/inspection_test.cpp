// Which loops need a pass over their indices, and what spares it or rules it out.
#include "support.hpp"

namespace treadle::loops {
namespace {

constexpr const char* kGather = "for (int i = 0; i < n; i++) y[i] = x[p[i]];";

bool is_inspected(const std::string& file) {
  const Rewriting rewriting = rewrite(whole("#include <stdlib.h>\n" + file));
  EXPECT_THAT(texts_of(rewriting.outcomes), ElementsAre(HasSubstr("parallel i"))) << file;
  return rewriting.text.find("TL_NOTE") != std::string::npos;
}

TEST(LoopInspection, IsSparedByRestrictOnTheWrittenPointerAlone) {
  const auto with = [](const std::string& parameters, const std::string& before) {
    return fmt::format("void f(int n, int *p, {}) {{ {} {} }}", parameters, before, kGather);
  };
  EXPECT_TRUE(is_inspected(with("double *x, double *y", "")));
  EXPECT_FALSE(is_inspected(with("double *x, double *restrict y", "")));
  EXPECT_FALSE(is_inspected(with("double **v", "double *x = v[0], *restrict y = v[1];")));
  EXPECT_TRUE(is_inspected(with("double *restrict y", "const double *x = y + 1;")));
  EXPECT_TRUE(is_inspected(with("double *restrict y", "const double *x = &y[1];")));
}

TEST(LoopInspection, IsSparedWhereEveryCallerPassesSeparateAllocations) {
  const auto called = [](const std::string& linkage, const std::string& calls) {
    return fmt::format(R"({} void f(int n, int *p, double *x, double y[]) {{ {} }}
static double *fresh(int n) {{ double *v = malloc(n * sizeof *v); if (!v) abort(); return v; }}
static double *pooled(void) {{ static double *pool; if (!pool) pool = malloc(800); return pool; }}
void change(double **);
void g(int n, int *p) {{ double *a = fresh(n), *b = fresh(n), *c = calloc(n, 8); {}
}})",
                       linkage, kGather, calls);
  };
  EXPECT_FALSE(is_inspected(called("static", "f(n, p, a, b); f(n, p, a + 1, c);")));
  EXPECT_TRUE(is_inspected(called("", "f(n, p, a, b);")));
  for (const char* calls :
       {"f(n, p, a, b); f(n, p, a, a + 1);", "b = a; f(n, p, a, b);", "change(&b); f(n, p, a, b);",
        "f(n, p, pooled(), pooled());", "f(n, p, a, b); (*f)(n, p, a, a);",
        "f(n, p, a, n ? a : b);", "f(n, p, a, b);\n#ifdef X\nf(n, p, a, a);\n#endif",
        "\n#ifdef X\nb = a;\n#endif\nf(n, p, a, b);"}) {
    EXPECT_TRUE(is_inspected(called("static", calls))) << calls;
  }
}

TEST(LoopInspection, IsRefusedWhereItCouldSeeOtherIndicesThanTheLoop) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{ y[i] += 1; y[i] = x[(int)y[i]]; }", "that depends on y, which the loop changes"},
      {"y[i] = x[(int)(z[i] * n + 0.5)];", "the compiler may round in two ways"},
      {"p[i] = q[r[r[i]]] + q[r[q[r[i]]]];", "arrays that it might overwrite"}};
  for (const auto& [body, cause] : cases) {
    const Request request = marked("int n, int *p, int *q, int *r, double *x, double *y, double *z",
                                   "for (int i = 0; i < n; i++) " + body);
    EXPECT_THAT(texts_of(rewrite(request).refusals),
                ElementsAre(testing::AllOf(HasSubstr(cause), HasSubstr("`restrict` pointer"))));
  }
}

TEST(LoopInspection, ReadsNoIndexOrRowThatTheOriginalAvoids) {
  const Rewriting rewriting = rewrite({.source = {"a.c", R"(#include <stdio.h>
#include <sys/mman.h>
enum { N = 40000 };
void rows(int n, const int *first, const int *end, const int *column, const double *x, double *y) {
  for (int i = 0; i < n; i++) for (int k = first[i]; k < end[i]; k++) y[i] += x[column[k]]; }
void masked(int n, const int *mask, const int *p, const double *x, double *y) {
  for (int i = 0; i < n; i++) if (mask[i]) y[i] += x[p[i]]; }
void tables(int n, const int *mask, double **a, double *y) {
  for (int i = 0; i < n; i++) for (int j = 0; j < 64; j++) if (mask[i]) y[i] += a[i][j]; }
void counts(int n, const unsigned char *keys, int *h) { for (int i = 0; i < n; i++) h[keys[i]]++; }
static int first[N], end[N], mask[N];
static unsigned char keys[N];
static double x[64] = {1, 2}, y[N];
int main(void) {
  char *pages = mmap(0, 2 << 16, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *edge = pages + (1 << 16);
  mprotect(pages, 1 << 16, PROT_READ | PROT_WRITE);
  int *two = (int *)edge - 2;
  for (int i = 0; i < N; i++) first[i] = end[i] = i % 2 ? -9999999 : 9999999;
  first[7] = 0, end[7] = 2, two[1] = 1, mask[1] = 1;
  rows(N, first, end, two, x, y);
  masked(N, mask, two, x, y);
  counts(N, keys, two);
  printf("%d ", two[0]);
  ((double **)edge)[-1] = x;
  tables(N, mask, (double **)edge - 2, y);
  printf("%g %g", y[1], y[7]);
})"},
                                       .takes_all = true,
                                       .spares_small_nests = false});
  EXPECT_EQ(std::ranges::count_if(rewriting.outcomes, &Remark::has_threads), 5);
  for (const std::string& compiler : c_compilers())
    EXPECT_EQ(output_of(compiler, rewriting.text, {"-O2"}), "40000 5 3") << rewriting.text;
}

TEST(LoopInspection, StopsAtAnAssertionThatGuardsAnIndex) {
  const std::string program = R"(#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
enum { N = 40000, FAR = 1 << 30 };
static int checked(int k) { if (k >= N) abort(); return k; }
void f(int n, const int *p, const int *q, const int *s, const double *x, double *y) {
  for (int i = 0; i < n; i++) { BODY }
}
static void on_abort(int number) { write(1, "aborted", 7); _exit(0); }
static int p[N], q[N], s[N + 1];
static double x[N], y[N];
int main(void) {
  close(2), signal(SIGABRT, on_abort);
  p[N - 9] = s[N] = FAR;
  f(N, p, q, s, x, y);
})";
  for (const char* body :
       {"assert(p[i] < N); y[i] = x[q[p[i]]];", "y[i] = x[q[checked(p[i])]];",
        "assert(p[i] != FAR); y[i] = x[i / (p[i] - FAR)];",
        "y[i] += 1; assert(y[i] > 0); assert(p[i] < N); y[i] += x[q[p[i]]];",
        "for (int k = s[i]; k < s[i + 1]; k++) { assert(k < N && q[k] < N); y[i] += x[q[k]]; }"}) {
    std::string text = program;
    const Rewriting rewriting = rewrite(whole(text.replace(text.find("BODY"), 4, body)));
    EXPECT_THAT(rewriting.text, HasSubstr("TL_NOTE")) << body;
    for (const std::string& compiler : c_compilers())
      EXPECT_EQ(output_of(compiler, rewriting.text, {"-O1"}), "aborted") << rewriting.text;
  }
}

TEST(LoopInspection, KeepsItsVectorLanesPastAnAssertionThatGuardsNothingInIt) {
  EXPECT_THAT(rewrite(whole(R"(#include <assert.h>
void f(int n, const int *start, const int *column, const double *x, double *y) {
  for (int i = 0; i < n; i++) for (int k = start[i]; k < start[i + 1]; k++) {
    const int j = column[k]; assert(j >= 0 && j < n); y[i] += x[j]; }
})"))
                  .text,
              HasSubstr("#pragma omp simd reduction(min"));
}

TEST(LoopInspection, UnevenRowsAreDealtOutAsThreadsFallIdle) {
  const auto schedule_for = [](const std::string& bound) {
    return rewrite(marked("int n, int *restrict p, int *restrict y",
                          "for (int i = 0; i < n; i++) for (int k = 0; k < " + bound +
                              "; k++) y[i] += p[k * k];"))
        .text;
  };
  EXPECT_THAT(schedule_for("p[i]"), HasSubstr("tl_claimed"));
  EXPECT_THAT(schedule_for("n"), HasSubstr("parallel for schedule(static)"));
}

}  // namespace
}  // namespace treadle::loops
