// Random loops with all that is not affine, run as whole programs under GCC and Clang, on data that
// are apart and on data that overlap. The check shares nothing with `verify`.
#include <random>
#include <regex>

#include "support.hpp"

namespace treadle::loops {
namespace {

constexpr int kFunctions = 16;

class BodyGenerator {
 public:
  explicit BodyGenerator(unsigned seed) : random_(seed) {}

  std::string function(int number) {
    is_careful_ = below(4) != 0;
    order_.clear();
    const std::string head =
        pick({"for (int i = 1; i < n; i++)", "for (int i = 1; i < n; i++)",
              "for (i = n - 1; i > 0; i -= 2)", "for (i = 1; i < dims[0]; ++i)"});
    return fmt::format(R"(unsigned NAME(f{})(PARAMETERS) {{
unsigned sum = 1, s = 2, t[4] = {{0}}; int i, k; pair v = {{3, 4}}; unsigned *heap = calloc(16, 4);
unsigned found = 5, best = 2, where = 9; int top = 0;
{} {{
{}}}
free(heap); return sum + 31 * (found + 31 * (best + 31 * (where + 31 * top))) + {}; }}
)",
                       number, head, statements(1 + below(3), 0),
                       pick({"0", "0", "0", "s", "t[1]", "v.y"}));
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  std::string pick(const Texts& choices) {
    return choices[below(static_cast<int>(choices.size()))];
  }
  bool is_daring() { return !is_careful_ && below(3) == 0; }

  std::string index() {
    if (!counters_.empty() && below(2) == 0)
      return fmt::format(
          fmt::runtime(pick({"{}", "i + {}", "order[{}]", "order[order[{}]]", "i * m + {}"})),
          pick(counters_));
    return pick({"i", "i - 1", "order[i]", "(i + 1) % n", "dims[1] + i", "bytes[i]", "at(i, 1, m)",
                 "clamp(i - 3, n)", "i * i % 97", "(int)(0.5 * order[i])", "cells[i].link",
                 "start[i]"});
  }

  std::string column() {
    return counters_.empty() || counters_.back() != "j" ? pick({"0", "1"}) : "j";
  }

  std::string operand() {
    if (is_daring())
      return pick({"a[" + index() + ']', "h[" + index() + ']', "s", "t[1]", "work[1]", "v.y", "sum",
                   "rows[i - 1][0]", "cells[i + 1].value.x", "found", "best", "top"});
    return pick({"x[" + index() + ']', "x[" + index() + ']', "a[i]", "i",
                 "cells[" + index() + "].value.y", "total(x + " + index() + ", m)",
                 "get(g, i, " + column() + ')', "sparse(start, order, x, i)",
                 "others[" + pick({"i", "i - 1", "order[i]"}) + "][" + column() + ']',
                 "mixed(cells[i].value)"});
  }

  std::string value() { return below(2) == 0 ? operand() : operand() + " * 3 + " + operand(); }

  std::string target() {
    if (is_daring())
      return pick({"a[" + index() + ']', "s", "t[2]", "work[1]", "v.y", "rows[order[i]][0]",
                   "cells[i].value.y", "x[i]"});
    if (!counters_.empty() && counters_.back() == "k" && below(2) == 0) return "b[k]";
    if (!counters_.empty() && counters_.back() == "j" && below(2) == 0)
      return pick({"b[i * m + j]", "b[start[i] + j]", "b[i * (i + 1) / 2 + j]", "rows[i][j]"});
    return pick({"a[i]", "a[i]", "cells[i].value.x", "rows[i][1]"});
  }

  std::string test() {
    return pick({operand() + " & 4", "i % 3 == 0", "order[i] > m",
                 column() + " != 1 && " + operand() + " & 8"});
  }

  std::string inner_loop(int depth) {
    const bool is_sparse = below(2) == 0;
    const std::string counter = is_sparse ? "k" : "j";
    if (std::ranges::count(counters_, counter) > 0) return statement(depth);
    const std::string head =
        is_sparse ? pick({"for (k = start[i]; k < start[i + 1]; k++)",
                          "for (int k = start[i]; k <= start[i + 1] - 1; ++k)"})
                  : pick({"for (int j = 0; j < m; j++)", "for (int j = m - 1; j >= 0; j--)",
                          "for (int j = 0; j < bytes[i] % 5; j++)"});
    counters_.push_back(counter);
    std::string body = statements(1 + below(2), depth + 1);
    if (below(4) == 0) body = fmt::format("if ({}) break;\n{}", test(), body);
    counters_.pop_back();
    return head + " {\n" + body + "}\n";
  }

  std::string with_scratch() {
    const std::string array = pick({"t", "work", "heap"});
    const std::string fill = pick(
        {"for (int c = 0; c < 4; c++) {0}[c] = {1} + c;", "{0}[0] = {1}; running({0}, 4);",
         "memset({0}, 0, 4 * sizeof *{0}); {0}[2] = {1};", "memcpy({0}, x + i, 16); {0}[0] += {1};",
         is_daring() ? "for (int c = 0; c < 3; c++) {0}[c] = {1};" : "{0}[0] = {0}[3] = {1};"});
    return fmt::format("{} {} += {}[0] ^ {}[3];\n", fmt::format(fmt::runtime(fill), array, value()),
                       target(), array, array);
  }

  /// Keys have few values, so that ties are common.
  std::string selection() {
    if (is_daring() || order_.empty()) order_ = pick({" < ", " <= ", " > ", " >= "});
    const std::string key = operand() + " % 5";
    const std::string at = counters_.empty() ? "i" : "i * 9u + " + counters_.back();
    const std::string only = below(3) == 0 ? '(' + test() + ") && " : "";
    const std::string more = is_daring() ? pick({"sum++;", "found = x[i];", "s = i;"}) : "";
    return pick({"if (" + test() + ") found = " + pick({"0", "1", at, value()}) + ';',
                 "if (" + test() + ") { " + target() + " = i; work[9] = " + at + "; }",
                 "if (" + only + key + order_ + "best) { where = " + at + "; best = " + key + "; " +
                     more + '}',
                 "if (" + only + "bytes[top] % 4" + order_ + "bytes[i] % 4) { top = i; " + more +
                     '}'}) +
           '\n';
  }

  std::string simple_statement() {
    const std::string to = target();
    const std::string from = value();
    return pick({to + " = " + from + ';', to + " += " + from + ';', "sum += " + from + ';',
                 "h[" + index() +
                     pick({"]++;", "] += " + from + ';', is_daring() ? "] *= 3;" : "] -= 2;"}),
                 "add(&" + to + ", " + from + ");", "s = " + from + "; " + to + " ^= s;",
                 "{ pair own = {" + from + ", i}; " + to + " += mixed(own); }",
                 "v.x = " + from + "; v.y = i; " + to + " += mixed(v);",
                 "halves(" + from + ", &v.x, &v.y); " + to + " += v.x - v.y;",
                 "{ unsigned z = " + from + "; while (z % 8) z = z * 5 + 1; " + to + " += z; }",
                 "{ const unsigned *q = x + " + index() + "; for (int c = 0; c < 3; c++) " + to +
                     " += *q++; }",
                 "{ int c = " + index() + "; if (c >= 2 && c < n) " + to + " += x[c - 2]; }",
                 "memmove(b + i * m, x + " + index() + ", m * sizeof(unsigned));",
                 "{ unsigned *row = rows[i]; row[2] += " + from + "; }",
                 "assert(" +
                     pick({"order[i] >= 0", "i < n", index() + " >= 0", to + " + 1 != " + to}) +
                     ");",
                 "put(g, i, " + column() + ", " + from + ");"}) +
           '\n';
  }

  std::string statement(int depth) {
    switch (depth < 2 ? below(12) : 5 + below(7)) {
      case 0:
      case 1:
        return inner_loop(depth);
      case 2:
        return fmt::format("if ({}) {{\n{}}} else {{\n{}}}\n", test(), statement(depth + 1),
                           statements(below(2), depth + 1));
      case 3:
        return fmt::format("if ({}) continue;\n{}", test(), statement(depth));
      case 4:
        return below(2) == 0 ? with_scratch()
                             : fmt::format(
                                   "switch (bytes[i] % 3) {{ case 0: {{ {} }} break; case 1: {{ {} "
                                   "}} default: {{ {} }} }}\n",
                                   statement(2), statement(depth + 1), statement(2));
      case 5:
      case 6:
        return selection();
      default:
        return simple_statement();
    }
  }

  std::string statements(int count, int depth) {
    std::string text;
    while (count-- > 0) text += statement(depth);
    return text;
  }

  std::mt19937 random_;
  Texts counters_;
  std::string order_;       // of the selections
  bool is_careful_ = true;  // to write only what keeps the iterations apart
};

constexpr const char* kHelpers = R"(#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef struct { unsigned x, y; } pair;
typedef struct { pair value; int link; } cell;
typedef struct { int width; unsigned *data; } grid;
#define PARAMETERS int n, int m, const int *dims, const int *order, const int *start, const unsigned char *bytes, \
  unsigned *a, unsigned *b, unsigned *h, unsigned *x, unsigned *work, cell *cells, grid *g, unsigned **rows, unsigned **others
static int at(int i, int j, int m) { return i * m + j; }
static int clamp(int k, int n) { if (k < 0) return 0; return k < n ? k : n - 1; }
static unsigned get(const grid *g, int i, int j) { return g->data[at(i, j, g->width)]; }
static void put(grid *g, int i, int j, unsigned v) { assert(j < 8); g->data[i * g->width + j] = v; }
static void add(unsigned *to, unsigned v) { *to += v; }
static void halves(unsigned v, unsigned *high, unsigned *low) { *high = v >> 16; *low = v & 65535; }
static unsigned mixed(pair p) { p.x *= 7; return p.x ^ p.y; }
static void running(unsigned *t, int m) { for (int c = 1; c < m; c++) t[c] = 3 * t[c - 1] + c; }
static unsigned total(const unsigned *x, int m) { unsigned s = 0; for (int j = 0; j < m; j++) { if (x[j] % 7 == 0) return s; s += x[j]; } return s; }
static unsigned sparse(const int *start, const int *column, const unsigned *x, int i) {
  unsigned s = 0; for (int k = start[i]; k < start[i + 1]; k++) s += x[column[k]]; return s; }
)";

/// Prints the numbers of the functions whose two versions differ, in each of the data's layouts.
constexpr const char* kLayoutsMain = R"(
enum { ROOM = 30000, N = 200 };
static unsigned memory[8][ROOM], *rows[ROOM], *others[ROOM];
static cell cells[ROOM];
static int order[ROOM], start[ROOM];
static unsigned char bytes[ROOM];
static unsigned long outcome(unsigned (*f)(PARAMETERS), int layout) {
  const int n = layout == 1 ? 2 : N - layout % 2, m = 3 + layout % 4, dims[] = {n - 1, layout};
  for (int k = 0; k < ROOM; k++) {
    for (int r = 0; r < 8; r++) memory[r][k] = (k + 9 * r) * 2654435761u >> 3;
    order[k] = k * 7919 % 193, bytes[k] = k * k >> 2, cells[k] = (cell){{k, 3 * k}, k * 31 % 101};
    start[k] = k == 0 || (layout == 2 && k == 150) ? 0 : (start[k - 1] + (layout == 3 ? 8 : k * k % 7)) % 2000;
    rows[k] = memory[5] + k % 3000 * 8, others[k] = memory[6] + k % 3000 * 8;
  }
  unsigned *a = memory[0], *b = memory[1], *h = memory[2], *x = memory[3], *work = memory[4];
  grid g = {m + layout % 2, memory[7]};
  if (layout == 4) x = a;
  if (layout == 5) a = x + 190, work = x + 5;
  if (layout == 6) b = x + 40, rows[180] = rows[7];
  if (layout == 7) h = x + 100, others[3] = rows[170], g.width = m;
  if (layout == 8) g.data = x + 1, a = rows[150], work = b + 77;
  if (layout == 9) h = a + 150, b = rows[0] + 1;
  unsigned long hash = f(n, m, dims, order, start, bytes, a, b, h, x, work, cells, &g, rows, others);
  for (int k = 0; k < ROOM; k++) {
    for (int r = 0; r < 8; r++) hash = hash * 1000003 + memory[r][k];
    hash += cells[k].value.x + 3ul * cells[k].value.y;
  }
  return hash;
}
#define COMPARE(k) for (int layout = 0; layout < 10; layout++) \
  if (outcome(before_f##k, layout) != outcome(after_f##k, layout)) printf("f%d in layout %d\n", k, layout);
)";

class RandomBodies : public testing::TestWithParam<int> {};

TEST_P(RandomBodies, KeepTheirResultsUnderGccAndClang) {
  BodyGenerator generator(seed_of(GetParam()));
  std::string functions;
  std::string comparisons;
  for (int k = 0; k < kFunctions; ++k) {
    functions += generator.function(k);
    comparisons += fmt::format("COMPARE({})\n", k);
  }
  const std::string head = kHelpers + std::string("#define NAME(f) after_##f\n");
  const Rewriting rewriting = rewrite(
      {.source = {"bodies.c", head + functions}, .takes_all = true, .spares_small_nests = false});
  EXPECT_GE(std::ranges::count_if(rewriting.outcomes, &Remark::has_threads), kFunctions / 4);
  EXPECT_THAT(texts_of(rewriting.refusals), testing::Each(Not(HasSubstr("isl cannot"))))
      << head << functions;

  // The loops are short, and must have threads all the same.
  const std::string after =
      std::regex_replace(rewriting.text, std::regex(R"( if \(parallel : .*)"), "");
  const std::string program = fmt::format(
      "{}#undef NAME\n#define NAME(f) before_##f\n{}{}int main(void) {{\n{}puts(\"done\"); }}",
      after, functions, kLayoutsMain, comparisons);
  for (const std::string& compiler : c_compilers())
    EXPECT_EQ(output_of(compiler, program, {"-O1"}), "done\n") << compiler << '\n' << program;
}

INSTANTIATE_TEST_SUITE_P(Loops, RandomBodies, testing::Range(0, 4));

}  // namespace
}  // namespace treadle::loops
