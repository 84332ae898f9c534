#include "loops/emit/size_tests.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "loops/plan/tuning.hpp"
#include "loops/plan/work.hpp"

namespace treadle::loops {
namespace {

/// That a product of extents reaches some amount of work.
struct SizeTest {
  SizeTest(const Expressions& expressions, const Extents& extents, std::int64_t work)
      : needed(work) {
    for (const isl::pw_aff& extent : extents) {
      const Sum length = expressions.sum(extent, extent.domain());
      if (length.is_constant()) {
        needed /= std::max<std::int64_t>(length.constant(), 1);
      } else {
        // A product is taken in double, so a lone name needs no widening.
        const Sum factor = length + -length.constant();
        factors.insert(factor.operand() == factor.text() ? factor.alone() : factor.operand());
      }
    }
  }

  bool always_holds() const { return factors.empty() || needed <= 1; }
  bool implies(const SizeTest& other) const {
    return needed >= other.needed && std::ranges::includes(other.factors, factors);
  }
  std::string text() const {
    return fmt::format("{}{} >= {}", factors.size() > 1 ? "(double)" : "",
                       fmt::join(factors, " * "), needed);
  }

  std::multiset<std::string> factors;
  std::int64_t needed;
};

}  // namespace

std::string product_of(const Expressions& expressions, const std::vector<isl::pw_aff>& extents) {
  std::string text = "1.0";
  for (const isl::pw_aff& extent : extents)
    text += " * " + expressions.sum(extent, extent.domain()).operand();
  return text;
}

std::string repays_threads(const Expressions& expressions, const Loop& loop) {
  const SizeTest test(expressions, loop.extents, tuning::kWorkForThreads);
  return test.always_holds() ? "" : test.text();
}

std::string repays_schedule(const Nest& nest, const Node& schedule) {
  bool has_planned_threads = false;
  std::int64_t work = tuning::kWorkForNewLoops;
  schedule.for_each_loop([&](const Node& node) {
    has_planned_threads |= node.loop.is_threaded && !node.loop.extents.empty();
    if (!node.loop.summands.empty()) work = tuning::kWorkForWavefronts;
  });
  if (!has_planned_threads) return {};

  std::vector<SizeTest> tests;  // of which one must hold
  for (int s = 0; s < std::ssize(nest.statements); ++s) {
    const Extents extents = extents_of(nest, s, nest.statements[s].domain, {});
    if (is_always_under(extents, work)) continue;
    const SizeTest test(Expressions(nest), extents, work);
    if (test.always_holds()) return {};
    if (std::ranges::any_of(tests, [&](const SizeTest& other) { return test.implies(other); }))
      continue;
    std::erase_if(tests, [&](const SizeTest& other) { return other.implies(test); });
    tests.push_back(test);
  }
  std::string text;
  for (const SizeTest& test : tests) text += (text.empty() ? "" : " || ") + test.text();
  return text;
}

}  // namespace treadle::loops
