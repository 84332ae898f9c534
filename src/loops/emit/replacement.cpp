#include "loops/emit/replacement.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/emit/counters.hpp"
#include "loops/emit/holding.hpp"
#include "loops/emit/preamble.hpp"
#include "loops/emit/ranges.hpp"
#include "loops/emit/scan.hpp"
#include "loops/emit/size_tests.hpp"
#include "loops/model/surroundings.hpp"

namespace treadle::loops {

Replacement::Replacement(const Nest& nest, const Node& schedule)
    : nest_(nest),
      guard_(guard_of(nest, schedule)),
      ast_(ast_of(nest, schedule, guard_.known)),
      epilogue_(final_counter_values(nest, guard_.known)),
      size_test_(repays_schedule(nest, schedule)) {
  limit_parameters(nest, ast_, guard_);
}

bool Replacement::has_scan() const {
  return text(Variant::openmp).find(kScanComment) != std::string::npos;
}

Lines Replacement::guarded(const std::vector<std::string>& checks, const Lines& lines) const {
  Lines head;
  for (const std::string& check : checks) {
    if (!head.empty()) head.back() += " &&";
    const bool has_or = checks.size() > 1 && check.find("||") != std::string::npos &&
                        !check.starts_with("TL_") && !check.starts_with("__extension__");
    for (const std::string& line : lines_of(has_or ? '(' + check + ')' : check, ""))
      head.push_back((head.empty() ? "if (" : "    ") + line);
  }
  const std::string last = head.back() + ')';
  head.pop_back();
  const Source& source = nest_.unit->source;
  return head += with_else(braced(last, lines),
                           lines_of(source[nest_.span], source.indentation_at(nest_.span.begin)));
}

/// Spares the user a warning about the counters and temporaries that the new code has its own of.
Lines Replacement::mention_unused() const {
  std::string mentions;
  for (const Variable* variable : outer_variables(nest_)) {
    const auto is_replaced = [&](const Array& array) {
      return array.root == variable && (array.is_private() || array.stored_by != kNone);
    };
    if (std::ranges::count(nest_.loops, variable, &SourceLoop::counter) > 0 ||
        std::ranges::any_of(nest_.arrays, is_replaced)) {
      mentions += fmt::format("{}(void){};", mentions.empty() ? "" : " ", variable->name);
    }
  }
  return mentions.empty() ? Lines() : Lines{mentions};
}

std::string Replacement::text(Variant variant, const Lines& probe) const {
  Lines code = probe;
  code += with_holders(nest_, guard_.known, print_loops(nest_, ast_, guard_, variant));
  code += epilogue_;
  std::vector<std::string> checks = guard_.checks;
  // A short loop that runs often should not pay for comparing addresses.
  const auto comparisons = std::ranges::find_if(
      checks, [](const std::string& check) { return check.starts_with("TL_APART("); });
  if (variant == Variant::openmp && !size_test_.empty()) checks.insert(comparisons, size_test_);
  if (variant == Variant::openmp)
    checks.insert(checks.end(), guard_.repays_inspections.begin(), guard_.repays_inspections.end());
  const bool has_threads = std::ranges::any_of(code, [](const std::string& line) {
    return line.find("#pragma omp parallel") != std::string::npos;
  });
  const bool may_round_apart = has_threads && computes_with_floats(nest_);
  if (checks.empty() && !may_round_apart && guard_.inspections.empty()) {
    code.insert(code.begin(),
                fmt::format(R"({}(sizeof(long) == 8, "long is too short");)",
                            nest_.unit->is_cxx ? "static_assert" : "__extension__ _Static_assert"));
    code += mention_unused();
  } else {
    checks.emplace_back("sizeof(long) == 8");
    if (may_round_apart) checks.push_back(check_of_rounding());
    checks.insert(checks.end(), guard_.inspections.begin(), guard_.inspections.end());
    Lines variables = guard_.variables;
    code = variables += guarded(checks, code);
  }
  const Source& source = nest_.unit->source;
  return joined(braced("", with_macros(nest_, code)), source.indentation_at(nest_.span.begin),
                source.line_ending_at(nest_.span.begin));
}

}  // namespace treadle::loops
