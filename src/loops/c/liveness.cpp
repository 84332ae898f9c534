#include "loops/c/liveness.hpp"

#include <algorithm>

#include "loops/c/library.hpp"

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
    holds = holds || code.span.contains(region_) || code.kind == label || code.kind == case_label;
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

bool may_be_read_unseen(const HiddenText& hidden, Span region, const Variable& variable) {
  if (variable.escapes() || variable.has_cleanup || hidden.may_redirect) return true;
  const auto is_outside = [&](const auto& read) {
    return !region.contains({read.second, read.second + 1});
  };
  return std::ranges::any_of(Names{variable.name, "##"}, [&](const std::string& name) {
    const auto [first, end] = hidden.reads.equal_range(name);
    return std::any_of(first, end, is_outside);
  });
}

bool is_new_memory(const Syntax& value) {
  const Syntax& code = value.bare();
  return code.kind == Syntax::Kind::cast ? is_new_memory(code[0]) : is_allocation(code);
}

/// Whether `code` does no more with an array than to allocate it, test it for null, and free it.
bool only_keeps(const Syntax& code, Span region, const Variable& array) {
  using enum Syntax::Kind;
  if (region.contains(code.span) || code.kind == size) return true;
  if (code.kind == variable) return code.variable != &array;
  if (code.kind == declaration && code.variable == &array)
    return array.type.kind == Type::Kind::array || code.children.empty() || is_new_memory(code[0]);
  if (code.is(assignment, "=") && code[0].as_variable() == &array) return is_new_memory(code[1]);
  const bool ignores_elements =
      is_release(code) || code.is(unary, "!") || code.is(binary, "==") || code.is(binary, "!=");
  return std::ranges::all_of(code.children, [&](const Syntax& child) {
    // The value of `p = malloc(n)` is another way to the memory.
    const bool is_passed_on = child.bare().kind == assignment && code.kind != block &&
                              !ignores_elements && child.bare()[0].as_variable() == &array;
    return !is_passed_on && ((ignores_elements && child.as_variable() == &array) ||
                             only_keeps(child, region, array));
  });
}

}  // namespace

bool is_read_after(const Function& function, Span region, const Variable& variable) {
  if (may_be_read_unseen(function.hidden, region, variable)) return true;
  ValueTracker tracker(function.hidden, region, variable);
  tracker.pass(function.body, false);
  return tracker.was_read();
}

bool serves_only(const Function& function, Span region, const Variable& array) {
  return !array.is_parameter && !may_be_read_unseen(function.hidden, region, array) &&
         only_keeps(function.body, region, array);
}

}  // namespace treadle::loops
