#include "loops/c/liveness.hpp"

#include <algorithm>

namespace treadle::loops {
namespace {

/// Follows one fact through the function: "the variable may hold the region's value".
class ValueTracker {
 public:
  ValueTracker(const HiddenText& hidden, Span region, const Variable& variable)
      : hidden_(hidden), region_(region), variable_(&variable) {}

  bool was_read() const { return was_read_; }

  /// Takes the fact before `code`, and returns it after.
  bool pass(const Syntax& code, bool holds) {
    using enum Syntax::Kind;
    if (region_.contains(code.span)) return true;
    const bool names_it = code.kind == variable && code.variable == variable_;
    if (names_it || std::ranges::count(code.extents, variable_) > 0) was_read_ = was_read_ || holds;
    if (code.is(assignment, "=") && code[0].as_variable() == variable_) {
      pass(code[1], holds);
      return holds && is_optional(code);
    }
    if (code.kind == block || code.kind == declarations || code.is(binary, ",")) {
      for (const Syntax& child : code.children) holds = pass(child, holds);
      return holds;
    }
    if (code.kind == for_loop) holds = pass(code[0], holds);
    // Any other part may run or not, and again after the region. A jump may land on any label.
    holds =
        holds || code.span.contains(region_) || code.kind == label || code.word == "a case label";
    for (const Syntax& child : code.children) {
      if (code.kind != for_loop || &child != &code[0]) pass(child, holds);
    }
    return holds;
  }

 private:
  bool is_optional(const Syntax& code) const {
    return std::ranges::any_of(hidden_.optional, [&](Span span) {
      return span.contains(code.span) && !span.contains(region_);
    });
  }

  const HiddenText& hidden_;
  Span region_;
  const Variable* variable_;
  bool was_read_ = false;
};

}  // namespace

bool is_read_after(const Function& function, Span region, const Variable& variable) {
  const HiddenText& hidden = function.hidden;
  if (variable.escapes() || variable.has_cleanup || hidden.may_redirect) return true;
  const auto is_outside = [&](const auto& read) {
    return !region.contains({read.second, read.second + 1});
  };
  for (const std::string& name : {variable.name, std::string("##")}) {
    const auto [first, end] = hidden.reads.equal_range(name);
    if (std::any_of(first, end, is_outside)) return true;
  }
  ValueTracker tracker(hidden, region, variable);
  tracker.pass(function.body, false);
  return tracker.was_read();
}

}  // namespace treadle::loops
