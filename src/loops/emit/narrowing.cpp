#include "loops/emit/narrowing.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace treadle::loops {
namespace {

/// Of the bounds and the step. OpenMP computes `last - first + step` in the counter's type.
constexpr int kNarrowBits = 29;

}  // namespace

bool is_cast_to_int(isl::ast_node body, const Counting& counting, const Scope& scope) {
  if (body.isa<isl::ast_node_mark>() && mark_of(body).is_body)
    body = body.as<isl::ast_node_mark>().node();
  const std::vector<isl::ast_node> calls = parts_of(body);
  const auto is_call = [](const isl::ast_node& node) {
    return node.isa<isl::ast_node_user>() && !does_nothing(node);
  };
  const auto casts_it = [&](const isl::ast_node& call) {
    const StatementText text = scope.text_of(call, {});
    const std::string written = joined(text.whole(), "", " ");
    return std::ranges::any_of(text.statement.loops, [&](int loop) {
      const Type& type = scope.nest->loops[loop].counter->type;
      return type.canonical == "int" &&
             written.find('(' + type.name + ')' + counting.name) != std::string::npos;
    });
  };
  return std::abs(counting.step) < 1 << kNarrowBits && std::ranges::all_of(calls, is_call) &&
         std::ranges::any_of(calls, casts_it);
}

Lines print_in_both_widths(const Scope& scope, const Counting& counting, const Lines& pragma,
                           const std::function<Lines(const Scope&)>& print_body) {
  Lines wide = pragma;
  wide += governed(counting.header(), print_body(scope));

  Scope inner = scope;
  inner.replace_counter(counting, Sum::widened(counting.name));
  const Counting cast{counting.name, Sum("(int)" + counting.first.operand()),
                      Sum("(int)" + counting.last.operand()), counting.step};
  Lines narrow = pragma;
  narrow += governed(cast.header("int"), print_body(inner));
  const std::string fits = fmt::format("if (TL_FITS({0}, {2}) && TL_FITS({1}, {2}))",
                                       counting.first.text(), counting.last.text(), kNarrowBits);
  return with_else(braced(fits, narrow), wide);
}

}  // namespace treadle::loops
