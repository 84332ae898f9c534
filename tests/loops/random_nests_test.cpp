// Random affine nests, run as whole programs. The check shares nothing with `verify`.
#include <random>

#include "support.hpp"

namespace treadle::loops {
namespace {

class NestGenerator {
 public:
  explicit NestGenerator(unsigned seed) : random_(seed) {}

  std::string nest() {
    depth_limit_ = 2 + below(2);
    order_ = pick({"<", "<=", ">", ">="});
    return loop(0) + (below(3) == 0 ? loop(0) : "");
  }

  std::string step() {
    return pick({"interchange(i,j)", "interchange(j,k)", "skew(j,i)", "skew(j,i,2)",
                 "tile(i,j,3,5)", "tile(j,4)", "shift(S2,i,1)", "shift(S1,j,-1)", "rotate(j,i)",
                 "fission(i)", "fission(j)", "partition", "parallel(i)", "parallel(j,cyclic)",
                 "parallel(k)"});
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  std::string pick(const Texts& choices) {
    return choices[below(static_cast<int>(choices.size()))];
  }
  std::string counter(int depth) { return {"ijk"[below(depth)]}; }

  std::string subscript(int depth, int dimension) {
    if (below(8) == 0) return "40 + n - " + counter(depth);
    const std::string base =
        below(3) == 0 ? counter(depth) : std::string(1, "ijk"[std::min(dimension, depth - 1)]);
    return base + " + " + pick({"40", "40", "40", "41", "39"});
  }

  std::string element(int depth) {
    const std::string array = pick({"a", "b", "c"});
    const std::string row = subscript(depth, 0);
    return below(7) == 0 ? fmt::format("v[{}]", row)
                         : fmt::format("{}[{}][{}]", array, row, subscript(depth, 1));
  }

  std::string statement(int depth) {
    const std::string target = element(depth);
    const std::string first = element(depth);
    const std::string second = locals_.empty() || below(3) == 0 ? element(depth) : pick(locals_);
    const std::string index = counter(depth);
    switch (below(14)) {
      case 0:
        return fmt::format("{{ t = {} + {}; {} = t * t; }}\n", first, index, target);
      case 1:
        return fmt::format("if ({} {}) {} = {} + 1;\n", index,
                           pick({"% 2 == 0", "> 3", "!= m", "< n - i"}), target, first);
      case 2:
        return fmt::format("{} += {};\n", pick({"sum", "totals.first", "totals.second[1]"}), first);
      case 4:
        return fmt::format("if ({} & 4) t = {}; else t = {};\n{} ^= t;\n", first, second, index,
                           target);
      case 5:
        return fmt::format("if ({} & 4) {{ sum += {}; totals.first++; }}\n", first, second);
      case 6:
        return fmt::format("{{ unsigned u = {}; {} = u + {}; }}\n", first, target, second);
      case 7:
        return fmt::format("if ({} % 7 == 0) {} = {};\n", first, pick({"seen", "totals.second[0]"}),
                           pick({"1", index, second}));
      case 8:
      case 9:
        return fmt::format("if ({0} % 9 {1} best) {{ best = {0} % 9; where = i + 999u * {2}; }}\n",
                           first, order_, index);
      case 3:
        return fmt::format("{} = 3 * {} + {};\n", target, first, second);
      default:
        return fmt::format("{} += {} * {};\n", target, first, second);
    }
  }

  std::string loop(int depth) {
    const char name = "ijk"[depth];
    const std::string low = depth > 0 && below(5) == 0 ? counter(depth) : pick({"0", "1"});
    const std::string high = depth > 0 && below(5) == 0
                                 ? counter(depth)
                                 : pick({"n", "m - 1", "n", "m - 1", "n / parts", "4"});
    const std::string stride = below(8) == 0 ? "2" : "1";
    std::string text = below(5) == 0
                           ? fmt::format("for (int {0} = {1}; {0} >= {2}; {0} -= {3}) {{\n", name,
                                         high, low, stride)
                           : fmt::format("for (int {0} = {1}; {0} <= {2}; {0} += {3}) {{\n", name,
                                         low, high, stride);
    const Texts outer_locals = locals_;
    if (below(3) == 0) text += declaration(depth + 1);
    if (below(4) == 0) text += statement(depth + 1);
    text += depth + 1 < depth_limit_ ? loop(depth + 1) : statement(depth + 1);
    if (below(6) == 0) text += statement(depth + 1);
    if (!locals_.empty() && below(2) == 0) {
      const std::string local = pick(locals_);
      const std::string other = element(depth + 1);
      text +=
          pick({fmt::format("{} += {};\n", local, other), fmt::format("{} = {};\n", other, local)});
    }
    locals_ = outer_locals;
    return text + "}\n";
  }

  /// Its name may hide that of an outer one.
  std::string declaration(int depth) {
    locals_.push_back(pick({"p", "q"}));
    return fmt::format("unsigned {} = {};\n", locals_.back(), element(depth));
  }

  std::mt19937 random_;
  int depth_limit_ = 0;
  std::string order_;  // in which a value beats the best so far
  Texts locals_;       // that are in scope
};

std::string function_around(const std::string& nest, const std::string& result) {
  return R"(unsigned a[340][340], b[340][340], c[340][340], v[340];
unsigned NAME(int n, int m) { unsigned t = 5, sum = 0, seen = 2, best = 4, where = 7; int parts = 1 + m % 2;
struct { unsigned first, second[2]; } totals = {1, {2, 3}};
#pragma scop
)" + nest +
         "#pragma endscop\nreturn 3 * totals.first + 5 * totals.second[1] + 9 * totals.second[0] + "
         "11 * seen + 13 * best + 17 * where + " +
         result + "; }\n";
}

constexpr const char* kComparingMain = R"(
#include <stdio.h>
static unsigned long outcome(unsigned (*f)(int, int), int n, int m) {
  for (unsigned k = 0; k < 340 * 340; k++) a[k / 340][k % 340] = k * 7919, b[k / 340][k % 340] = k * k, c[k / 340][k % 340] = v[k % 340] = ~k * 31;
  unsigned long hash = f(n, m);
  for (unsigned k = 0; k < 340 * 340; k++) hash = hash * 1000003 + a[k / 340][k % 340] + 3ul * b[k / 340][k % 340] + 5ul * c[k / 340][k % 340] + v[k % 340];
  return hash;
}
int main(void) {
  const int sizes[][2] = {{-1, 3}, {0, 0}, {1, 2}, {7, 4}, {33, 70}, {259, 190}};
  for (int k = 0; k < 6; k++) printf("%d", outcome(before, sizes[k][0], sizes[k][1]) == outcome(after, sizes[k][0], sizes[k][1]));
})";

void expect_same_outcome(const Request& request, const Rewriting& rewriting,
                         const std::string& compiler) {
  const std::string program = "#define NAME before\n" + request.source.text +
                              "#undef NAME\n#define NAME after\n" + rewriting.text + kComparingMain;
  EXPECT_EQ(output_of(compiler, program, {"-O1"}), "111111")
      << request.steps << '\n'
      << request.source.text << rewriting.text;
}

class RandomNests : public testing::TestWithParam<int> {};

TEST_P(RandomNests, KeepTheirResultsUnderTheChosenScheduleAndAnyStepsThatAreAllowed) {
  NestGenerator generator(seed_of(GetParam()));
  Request request{
      .source = {"nest.c",
                 function_around(generator.nest(), GetParam() % 2 == 0 ? "sum" : "sum + 7 * t")},
      .spares_small_nests = GetParam() % 5 == 0};
  const Texts compilers = c_compilers();
  const std::string& compiler = compilers[GetParam() / 2 % compilers.size()];
  const Rewriting chosen = rewrite(request);
  ASSERT_THAT(texts_of(chosen.refusals), IsEmpty()) << request.source.text;
  EXPECT_THAT(chosen.outcomes.at(0).text, Not(HasSubstr("no legal schedule")))
      << request.source.text;
  expect_same_outcome(request, chosen, compiler);

  for (int attempt = 0; attempt < 6; ++attempt) {
    const std::string longer = request.steps + generator.step() + ';';
    if (complaint_about(with_steps(request, longer)) == "none") request.steps = longer;
  }
  if (!request.steps.empty()) expect_same_outcome(request, rewrite(request), compiler);
}

INSTANTIATE_TEST_SUITE_P(Loops, RandomNests, testing::Range(0, 20));

}  // namespace
}  // namespace treadle::loops
