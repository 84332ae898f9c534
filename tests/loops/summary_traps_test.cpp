// Code that is not affine, of which a careless summary or inspection would compile, and be wrong.
#include "support.hpp"

namespace treadle::loops {
namespace {

struct Trap {
  std::string name;
  std::string head;
  std::string body;
};

/// Each body may use n, the arrays x, y and h, and the null pointer `none`.
const std::vector<Trap> kTrapsOfC{
    {"AdvancedThroughItsAddress", "static void next(int **p) { ++*p; }",
     "int *q = x; for (int i = 0; i < n; i++) { y[i] = *q; next(&q); }"},
    {"JumpInAPureFunction",
     "static int low(int v) { if (v > 50) goto no; return 1; no: return 0; }",
     "for (int i = 0; i < n; i++) if (low(x[i])) y[i] = 1;"},
    {"PointerInAPureFunction", "static int bin(int v) { int b = 0, *p = &b; *p = v; return b; }",
     "for (int i = 0; i < n; i++) h[bin(x[i])]++;"},
    {"AbsoluteValueOfUnsigned", "int abs(int);",
     "for (int i = 0; i < n; i++) h[abs((unsigned)x[i] - 50u)]++;"},
    {"ScratchBesideOtherData", "static int pool[60000];",
     "int *out = pool + 9; for (int i = 0; i < n; i++) { for (int k = 0; k < 4; k++) pool[k] = "
     "x[i] + k; "
     "out[i] = pool[0] * pool[3]; } y[0] = pool[77];"},
    {"CallOnTheWayToATotal",
     "struct T { int t, h[100]; }; static struct T *seen(struct T *s, int *mark) { *mark = 1; "
     "return s; }",
     "static struct T s; for (int i = 0; i < n; i++) seen(&s, y + i)->h[x[i]]++; "
     "for (int i = 0; i < n - 1; i++) seen(&s, h + i)->t += x[i];"},
    {"JumpBesideAnAbort", "static int t[2]; void abort(void);",
     "for (int i = 0; i < n; i++) { if (x[i] >= 0) { if (i > 99 && x[i] >= 0) continue; } else "
     "abort(); "
     "t[0] = i; t[1] = t[0]; y[i] = t[1]; } y[0] = t[1];"},
    {"OptionalHistogram", "", "for (int i = 0; i < n; i++) if (none) none[(unsigned char)x[i]]++;"},
    {"LoadThatDataAvoid", "", "for (int i = 0; i < n; i++) y[i] = x[x[i] < 0 ? none[0] : i];"},
    {"CallThatDataAvoid", "static int ratio(int a, int b) { return a / b; }",
     "const int zero = x[0]; for (int i = 0; i < n; i++) y[i] = x[x[i] < 0 ? ratio(n, zero) : i];"},
    {"PointerThatAFractionGuards", "struct O { int scale; };",
     "struct O *o = (struct O *)none; for (int i = 0; i < n; i++) if (x[i] * 0.5 < -1) h[i * "
     "o->scale % 77 + i / n]++;"},
    {"ThreadsOwnPointer", "static _Thread_local int *own;",
     "own = x; for (int i = 0; i < n; i++) y[i] = own != 0;"},
    {"CastToRows", "", "for (int i = 0; i < n; i++) y[i] = ((unsigned char (*)[4])x)[i][0];"},
    {"LoadThatOnlyAWinnerMakes", "",
     "int best = 99, at = 0; for (int i = 0; i < n; i++) if (x[i] + i < best) { best = x[i] + i; "
     "at = (i > 0 ? none : x)[i]; } y[0] = at;"},
    {"DivisionThatOnlyAWinnerMakes", "",
     "int best = 99, at = 0; for (int i = 0; i < n; i++) if (x[i] + (i > 0) < best) { best = x[i] "
     "+ (i > 0); at = 77 / (i == 0); } y[0] = at;"},
    {"CountOfImprovements", "",
     "int best = 0, k = 0; for (int i = 0; i < n; i++) if (x[i] > best) { best = x[i]; k++; } "
     "y[0] = k;"},
    {"KeyThatNarrows", "",
     "signed char best = 0; int at = 0; for (int i = 0; i < n; i++) if (3 * x[i] > best) { best = "
     "3 * x[i]; at = i; } y[0] = at; y[1] = best;"},
    {"RankThatTheLoopChanges", "",
     "int p = 0; for (int i = 0; i < n; i++) { const int t = i % 3 - 1; if (x[i] * t > x[p] * t) p "
     "= i; } y[0] = p;"},
    {"RankThatSearchesToo",
     "__attribute__((const)) static int peak(int r) { double top = 0; for (int k = 0; k < (r == 77 "
     "? 40000 : 1); k++) { const double v = k % 9; if (v > top) top = v; } return top; }",
     "int p = 0; for (int i = 1; i < n; i++) if (peak(i % 9 ? 0 : i - 4) > peak(p % 9 ? 0 : p - "
     "4)) p = i; y[0] = p;"},
    {"JumpInAStoredValue", "",
     "int last = -1; for (int i = 0; i < n; i++) if (x[i] > 0) last = __extension__({ if (i > 5) "
     "continue; i; }); y[0] = last;"},
    {"CounterAtTheEndsOfItsType", "static int byte(int j) { return j & 255; }",
     "const int top = 2147483647 - x[0], bottom = -top - 1; for (int j = top - n; j < top; j++) "
     "y[top - 1 - j] = byte(j); for (int j = bottom + n; j > bottom; j -= 2) h[j - bottom - 1] = "
     "byte(j);"},
    {"RangeThatAnIntCannotMeasure", "static unsigned high(int j) { return (unsigned)j >> 20; }",
     "const int end = 2000000000 + x[0]; unsigned s = 0; for (int j = -end; j < end; j += 1000) s "
     "+= high(j); y[0] = s;"},
    {"OptionalFlag", "", "for (int i = 0; i < n; i++) if (x[i] < 0) *none = 1;"},
    {"OptionalKey", "",
     "for (int i = 0; i < n; i++) if (x[i] < 0 && x[i] < none[0]) { none[0] = x[i]; y[0] = i; }"},
    {"ZerosOfBothSignsAndNaN", "",
     "double first = -1, last = -1; for (int i = 0; i < n; i++) { const double v = x[i] > 50 ? "
     "0.0 / 0.0 : i < 9 ? -0.0 : 0.0; if (v > first) first = v; if (v >= last) last = v; } y[0] = "
     "1 / first < 0; y[1] = 1 / last < 0;"},
    {"AssertionThatIsCompiledOut", "#include <assert.h>",
     "for (int i = 0; i < n; i++) { assert(x[none[i]]); y[i] = 1; }"}};

const std::vector<Trap> kTrapsOfCxx{
    {"CopyOfAnArray", "using Row = std::array<int, 2>; static Row rows[50000];",
     "for (int i = 1; i < n; i++) { Row p = rows[i - 1]; rows[i][0] = p[0] + 1; } y[0] = rows[n - "
     "1][0];"},
    {"AssignmentOfAnArray", "static std::array<int, 2> all[50000] = {{7, 7}};",
     "for (int i = 1; i < n; i++) all[i] = all[i - 1]; y[0] = all[n - 1][1];"},
    {"InheritedMethod",
     "struct Base { int s = 0; void add(int v) { s = 3 * s % 999 + v; } }; struct Derived : Base "
     "{};",
     "Derived d; for (int i = 0; i < n; i++) { d.add(x[i]); y[i] = i; } y[0] = d.s;"},
    {"GlobalThatANamespaceHides",
     "int count = 40000; static int limit() { return count; }\n"
     "namespace inner { int count = 50000; void fill(int *y) { for (int i = 0; i < limit(); i++) "
     "y[i] = 1; } }",
     "inner::fill(y);"},
    {"ConstructorThatReads", "struct Peek { explicit Peek(const int *p) : v(*p) {} int v; };",
     "for (int i = 1; i < n; i++) { Peek p(y + i - 1); y[i] = p.v + 1; }"},
    {"ConstructorThatCounts",
     "int ids; struct Id { Id() = default; explicit Id(int k) : id(ids += k) {} int id; };",
     "for (int i = 0; i < n; i++) { Id own(1); y[i] = own.id; }"},
    {"DestructorInAFunction",
     "int ends; struct End { ~End() { ends = ends * 3 % 997 + 1; } }; static int same(int v) { End "
     "e; return v; }",
     "for (int i = 0; i < n; i++) y[i] = same(i); y[0] = ends;"},
    {"RangeWithAStatement", "int gain = 1;",
     "std::span<int> all(y, n); for (int gain = 5; int &e : all) e += gain;"},
    {"RangeOfAnArrayThatAMacroSizes", "static int ramp[sizeof(long) * 5000];",
     "for (int &e : ramp) e = n; y[0] = ramp[39999];"},
    {"RangeBehindAPointer", "", "int (*p)[50000] = (int (*)[50000])y; for (int &e : *p) e += n;"},
    {"FunctionsOfOneName",
     "namespace low { int at(int i) { return i % 977; } } namespace high { int at(int i) { return "
     "i % 977 / 2; } }",
     "int p = 0, b = 0; for (int i = 0; i < n; i++) if (low::at(i) > high::at(p)) p = i; for (int "
     "i = 0; i < n; i++) if (low::at(i) > b) b = high::at(i); y[0] = p; y[1] = b;"},
    {"ReferenceThatChanges", "",
     "for (int i = 0; i < n; i++) { int &j = y[i]; if (j >= 0 && j < 8) { j += 8; h[j]++; } }"},
    {"MinimumOfAnExpression", "",
     "for (int i = 0; i < n; i++) h[std::min(x[i] ^ 64, x[i] | 3)]++;"},
    {"PrivateMembers",
     "class Field { public: explicit Field(int *p) : p_(p) {} int &at(int i) { return p_[i]; } "
     "private: int *p_; };",
     "Field field(y); for (int i = 0; i < n; i++) field.at(i) = i;"},
    {"ElementsOfNoName", "",
     "std::vector<int> v(x, x + n); for (int i = 0; i < n; i++) { auto t = v[i]; y[i] = t * t; }"}};

/// One program for all of them, each line of whose output is a name and a hash.
std::string program_of(const std::vector<Trap>& traps, std::string text) {
  std::string calls;
  for (const auto& [name, head, body] : traps) {
    text += fmt::format("{}\nvoid {}(int n, int *x, int *y, int *h, int *none) {{ {} }}\n", head,
                        name, body);
    calls += fmt::format("run(\"{0}\", {0});\n", name);
  }
  return text + R"(#include <stdio.h>
static int x[50000], y[50000], h[50000];
static void run(const char *name, void (*f)(int, int *, int *, int *, int *)) {
  unsigned long hash = 0;
  for (int i = 0; i < 50000; i++) x[i] = i % 100, y[i] = h[i] = 0;
  f(50000, x, y, h, 0);
  for (int i = 0; i < 50000; i++) hash = hash * 1000003 + y[i] + 7ul * h[i];
  printf("%s %lu\n", name, hash);
}
int main(void) { )" +
         calls + "puts(\"done\"); }\n";
}

void expect_same_output(const Source& source, const std::string& compiler) {
  const Rewriting rewriting =
      rewrite({.source = source, .takes_all = true, .spares_small_nests = false});
  EXPECT_THAT(texts_of(rewriting.refusals), testing::Each(Not(HasSubstr("would not compile"))));
  const Texts flags{"-O1", "-DNDEBUG", source.name.ends_with(".c") ? "-std=c11" : "-std=c++20"};
  const std::string wanted = output_of(compiler, source.text, flags);
  EXPECT_THAT(wanted, testing::EndsWith("done\n"));
  EXPECT_EQ(output_of(compiler, rewriting.text, flags), wanted);
}

TEST(LoopSummaries, KeepTheResultsOfC) {
  expect_same_output({"traps.c", program_of(kTrapsOfC, "")}, "cc");
}

TEST(LoopSummaries, KeepTheResultsOfCxx) {
  const std::string includes =
      "#include <algorithm>\n#include <array>\n#include <span>\n#include <vector>\n";
  expect_same_output({"traps.cpp", program_of(kTrapsOfCxx, includes)}, "c++");
}

TEST(LoopSummaries, AreFoundQuicklyBehindAChainOfDefinitions) {
  std::string steps;
  for (int k = 1; k <= 60; ++k)
    steps += fmt::format("unsigned v{0} = v{1} ^ (v{1} >> 3); ", k, k - 1);
  const Request request =
      marked("int n, unsigned *restrict x, int *restrict h",
             "for (int i = 0; i < n; i++) { unsigned v0 = x[i]; " + steps + "h[v60 & 63]++; }");
  EXPECT_THAT(texts_of(rewrite(request).outcomes), ElementsAre(HasSubstr("parallel reduction")));
}

TEST(LoopSummaries, LeaveOutABranchThatTheCheckExcludes) {
  const Request request = marked("int n, int k, unsigned *x, unsigned *y", R"(
for (int i = n - 1; i >= 0; i--) {
  y[i] = 1;
  if (k & 4) { unsigned z = x[(k + 1) % n]; while (z % 8) z = z * 5 + 1; y[i] += z; }
  else { unsigned z = x[k * k % 97]; while (z % 8) z = z * 5 + 1; y[i] += z; }
})");
  EXPECT_THAT(texts_of(rewrite(request).outcomes), ElementsAre(HasSubstr("parallel i")));
}

TEST(LoopSummaries, ShareOutAShortLoopWithThoseInsideIt) {
  const Request request =
      marked("int batch, int n, int m, const int *restrict p, float *restrict a", R"(
for (int b = 0; b < batch; b++) for (int t = 0; t < n; t++)
#pragma GCC unroll 2
  for (int c = 0; c < m; c++) a[(b * n + t) * m + c] += p[p[c]];)");
  EXPECT_THAT(rewrite(request).text, HasSubstr("collapse(2)"));
  expect_verified(request);
}

TEST(LoopSummaries, CountInIntWhereACalleeTakesOne) {
  const Request request = whole(R"(static double at(const double *a, int k) { return a[k]; }
void f(int n, const double *a, double *b) { for (int j = 1; j < n; j += 2) b[j] = at(a, j); })");
  EXPECT_THAT(rewrite(request).text, HasSubstr("for (int j = (int)1; "));
  expect_verified(request);
}

TEST(LoopSummaries, LoseOnlyTheNestThatWouldNotCompile) {
  const Rewriting rewriting = rewrite({.source = {"a.c", R"(
void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] = 1; }
#define long short char
void g(int n, int *a) { for (int i = 0; i < n; i++) a[i] = 1; })"},
                                       .takes_all = true});
  EXPECT_THAT(texts_of(rewriting.outcomes), ElementsAre(HasSubstr("2:25: rewritten")));
  EXPECT_THAT(texts_of(rewriting.refusals),
              ElementsAre(HasSubstr("4:25: its new code would not compile")));
}

}  // namespace
}  // namespace treadle::loops
