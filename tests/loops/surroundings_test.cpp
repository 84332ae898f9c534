// Nests whose dependences allow threads, but whose pragmas, declarations or callers do not.
#include "support.hpp"

namespace treadle::loops {
namespace {

constexpr const char* kNest =
    "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] *= 2;";

Request around(const std::string& head, const std::string& body) {
  return whole(fmt::format("{}\nvoid f(int n, double a[n][n]) {{\n{}\n}}\n", head, body));
}

void expect_refused(const Request& request, const std::string& reason) {
  const Rewriting rewriting = rewrite(request);
  EXPECT_EQ(rewriting.text, request.source.text);
  EXPECT_THAT(texts_of(rewriting.refusals), testing::Contains(HasSubstr(reason)))
      << request.source.text;
}

void expect_threads(const Request& request) {
  EXPECT_THAT(texts_of(rewrite(request).outcomes), ElementsAre(HasSubstr("parallel")))
      << request.source.text;
}

constexpr const char* kPragmaMacros = R"c(#define BOTH _Pragma("omp parallel for collapse(2)")
#define PRAGMA(x) _Pragma(#x)
#define OMP(x) PRAGMA(omp x)
#define EACH(k) BOTH for (int k = 0; k < n; k++)
#ifndef MAYBE
#define MAYBE
#endif)c";

TEST(LoopSurroundings, APragmaInAnySpellingKeepsTheWholeNest) {
  for (const std::string before :
       {"BOTH\n", "BOTH /* ; */ ", "if (n) BOTH ", "OMP(parallel for\n collapse(2))\n", "MAYBE ",
        "_Pragma(\"omp simd collapse(2)\") ", "#pragma omp for collapse(2)\n// a; b\n",
        "int scope;\n#pragma omp for collapse(2) private(scope)\n",
        "#ifdef X\n#pragma omp for collapse(2)\n#endif\n"}) {
    expect_refused(around(kPragmaMacros, before + kNest), "pragma");
  }
  expect_refused(around(kPragmaMacros, "EACH(i) for (int j = 0; j < n; j++) a[i][j] = 1;"),
                 "pragma");
}

TEST(LoopSurroundings, APragmaInsideIsDroppedOnlyIfItIsAHint) {
  const std::string loop =
      "for (int i = 0; i < n; i++) {{ {} for (int j = 0; j < n; j++) {{ {} a[i][j]++; }} }}";
  expect_refused(around(kPragmaMacros, fmt::format(fmt::runtime(loop), "", "OMP(atomic)")),
                 "a pragma lies inside");
  expect_threads(around(kPragmaMacros, fmt::format(fmt::runtime(loop), "OMP(simd)", "")));
}

TEST(LoopSurroundings, ARegionMayLieUnderAPragmaThatLeavesItsLoopsFree) {
  const auto under = [](const std::string& pragma) {
    return fmt::format(R"(#pragma omp {}
for (int i = 0; i < n; i++) {{
#pragma scop
  for (int j = 0; j < n; j++) a[i][j] = 1;
#pragma endscop
}})",
                       pragma);
  };
  expect_refused(around("", under("parallel for collapse(2)")), "under a pragma");
  expect_refused(around("", under("simd")), "under a pragma");
  expect_threads(around("", under("parallel for")));
}

TEST(LoopSurroundings, AThreadsOwnVariableIsNotShared) {
  const std::string loop = "for (int i = 0; i < n; i++) a[0][i] = gain;";
  const ScratchFolder folder;
  const std::string header =
      folder.write("gain.h", "extern double gain;\n#pragma omp threadprivate(gain)\n");
  for (const std::string& head :
       Texts{"static double gain;\n#pragma omp threadprivate(gain)",
             "double bias, gain;\n#ifdef X\n#pragma omp threadprivate(bias, gain)\n#endif",
             std::string(kPragmaMacros) + "\ndouble gain; OMP(threadprivate(gain))",
             fmt::format("#include \"{}\"", header)}) {
    expect_refused(around(head, loop), "gain is local to a thread");
  }
  EXPECT_THAT(rewrite(around("#ifdef X\n_Thread_local\n#endif\ndouble gain;", loop)).text,
              HasSubstr("#if !(defined X)"));
}

TEST(LoopSurroundings, ACallThatTheTreeDoesNotShowIsASideEffect) {
  const std::string loop = "for (int i = 0; i < n; i++) a[0][i] = g(i);";
  expect_refused(around("void say(int *);",
                        "for (int i = 0; i < n; i++) { int t __attribute__((cleanup(say))) = i; "
                        "a[0][i] = t; }"),
                 "the cleanup of t");
  for (const char* head :
       {"void say(int *); int g(int i) { int t __attribute__((cleanup(say))) = i; return t; }",
        "__attribute__((weak)) int g(int i) { return i; }",
        "#include <pthread.h>\n#define g(i) pthread_self()"}) {
    expect_refused(around(head, loop), "may have side effects");
  }
}

TEST(LoopSurroundings, AStatusThatIsReadStaysInItsThread) {
  const std::string head = "#include <errno.h>\n#include <fenv.h>\n#include <math.h>\n";
  const std::string loop = "for (int i = 0; i < n; i++) a[0][i] = sqrt(a[0][i]);";
  const std::string declared = head + "void f(int n, double a[n][n]);\n";
  expect_refused(around(head, loop + " if (errno) a[0][0] = 0;"), "reads errno");
  expect_refused(
      around(declared + "void g(void) { f(0, 0); } int h(void) { g(); return errno; }", loop),
      "reads errno");
  expect_refused(around(head + "int h(void) { return fetestexcept(FE_INVALID); }", kNest),
                 "floating-point exceptions");
  expect_threads(around(declared + "void h(void) { if (!errno) f(0, 0); }", loop));
  expect_threads(around(head, kNest + std::string(" if (errno) return;")));
}

TEST(LoopSurroundings, HiddenTextMayTakeAnAddressOrGovernAStatement) {
  expect_refused(
      around("int *p;", "int i;\n#ifdef X\np = &i;\n#endif\nfor (i = 0; i < n; i++) a[0][i] = *p;"),
      "a pointer may lead to the loop counter");
  EXPECT_THAT(
      rewrite(around("", fmt::format("#ifdef X\nif (n > 9)\n#endif\n{0}\n{0}", kNest))).outcomes,
      testing::SizeIs(2));
}

TEST(LoopSurroundings, AHiddenMacroMayPasteAnyName) {
  expect_refused(around("int *p;\n#define COUNTER(k) i##k",
                        "int i1;\n#ifdef X\np = &COUNTER(1);\n#endif\n"
                        "for (i1 = 0; i1 < n; i1++) a[0][i1] = *p;"),
                 "a pointer may lead to the loop counter");
  const Request reads_after = around("#define T(k) t##k", R"(double t1 = 0;
for (int i = 0; i < n; i++) { t1 = 2 * a[0][i]; a[1][i] = t1 + 1; }
#ifdef X
a[0][0] = T(1);
#endif)");
  EXPECT_THAT(rewrite(reads_after).text, HasSubstr("t1 = t1_2;"));
}

TEST(LoopSurroundings, AHiddenMaskTakesNoAddress) {
  expect_threads(around("#ifndef WRAP\n#define WRAP(k) ((k) & 7)\n#endif", R"(int i;
for (i = 0; i < n; i++) a[0][i] = WRAP(i);
#ifdef X
a[0][0] = n & i;
#endif)"));
}

TEST(LoopSurroundings, AChoiceThatCannotBeCheckedIsRefused) {
  expect_refused(
      around("#ifdef X\nint g(int);\n#else\nint g(int i) { return i; }\n#endif\n#undef X",
             "for (int i = 0; i < n; i++) a[0][i] = g(i);"),
      "an #if chooses how g is declared");
  expect_refused(around("#define TL_ROUNDING 1", kNest), "the name of the macro TL_ROUNDING");
}

TEST(LoopSurroundings, AHeaderMayChooseByAMacroOfAnother) {
  const ScratchFolder folder;
  folder.write("config.h", "#define FAST 1\n");
  const std::string header = folder.write("g.h", R"(#include "config.h"
#if FAST
static int g(int i) { return i; }
#else
int g(int);
#endif)");
  EXPECT_THAT(rewrite(around(fmt::format("#include \"{}\"", header),
                             "for (int i = 0; i < n; i++) a[0][i] = g(i);"))
                  .text,
              HasSubstr("#if (FAST)"));
}

TEST(LoopSurroundings, ALargeLocalStaysOnTheCallersStack) {
  expect_refused(
      around("", "for (int i = 0; i < n; i++) { double w[500000]; w[i] = i; a[0][i] = w[i]; }"),
      "may not fit the stack");
}

TEST(LoopSurroundings, PointersOfDifferentTypesMayOverlap) {
  EXPECT_THAT(rewrite(whole(R"(union cell { float f[90000]; int k[90000]; };
void f(int n, union cell *u) { for (int i = 0; i < n; i++) u->f[i] = u->k[i + 1]; })"))
                  .text,
              HasSubstr("TL_APART(u->"));
}

TEST(LoopSurroundings, OpenMPsHeaderNeedNotBeInstalled) {
  Request request = around("#include <omp.h>\ndouble now(void) { return omp_get_wtime(); }", kNest);
  request.compiler_flags = {"-nobuiltininc", "-nostdinc"};
  expect_threads(request);
}

}  // namespace
}  // namespace treadle::loops
