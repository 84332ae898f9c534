#include "loops/emit/narrowing.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace treadle::loops {

bool is_cast_to_int(isl::ast_node body, const Counting& counting, const Scope& scope) {
  if (body.isa<isl::ast_node_mark>() && mark_of(body).is_body)
    body = body.as<isl::ast_node_mark>().node();
  const std::vector<isl::ast_node> calls = parts_of(body);
  const auto is_call = [](const isl::ast_node& node) {
    return node.isa<isl::ast_node_user>() && !does_nothing(node);
  };
  const auto casts_it = [&](const isl::ast_node& call) {
    const StatementText text = scope.text_of(call, {});
    for (int k = 0; k < text.statement.depth(); ++k) {
      const SourceLoop& source = scope.nest->loops[text.statement.loops[k]];
      const Type& type = source.counter->type;
      if (text.counters[k].text() == counting.name && source.step == counting.step &&
          type.canonical == "int")
        return joined(text.whole(), "", " ").find('(' + type.name + ')' + counting.name) !=
               std::string::npos;
    }
    return false;
  };
  return std::ranges::all_of(calls, is_call) && std::ranges::any_of(calls, casts_it);
}

Lines print_with_int(Scope scope, const Counting& counting, Lines pragma,
                     const std::function<Lines(const Scope&)>& print_body) {
  scope.expressions.iterators.at(iterator_name(static_cast<int>(scope.loops.size()) - 1)) =
      Sum::widened(counting.name) * (counting.step > 0 ? 1 : -1);
  const std::string header =
      fmt::format("for (int {} = (int){}; {}; {})", counting.name, counting.first.operand(),
                  counting.test(), counting.advance());
  // The bounds of an empty loop need not fit.
  return braced(fmt::format("if ({})", counting.is_entered()),
                pragma += governed(header, print_body(scope)));
}

}  // namespace treadle::loops
