#include "loops/emit/scope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/model/privates.hpp"

namespace treadle::loops {

std::string Counting::test(std::int64_t ahead) const {
  const std::string left = (Sum(name) + ahead * step).text();
  if (step < 0) return fmt::format("{} >= {}", left, last.alone());
  return last.constant() < 0 ? fmt::format("{} < {}", left, (last + 1).alone())
                             : fmt::format("{} <= {}", left, last.alone());
}

std::string Counting::advance(std::int64_t steps) const {
  const char sign = step > 0 ? '+' : '-';
  const std::int64_t size = std::abs(step * steps);
  return size == 1 ? name + sign + sign : fmt::format("{} {}= {}", name, sign, size);
}

std::string Counting::header(std::string_view type) const {
  return fmt::format("for ({} {} = {}; {}; {})", type, name, first.alone(), test(), advance());
}

std::string Counting::is_entered() const {
  return fmt::format("{} {} {}", first.alone(), step > 0 ? "<=" : ">=", last.alone());
}

Sum Counting::steps() const {
  if (std::abs(step) == 1) return distance();
  return Sum(fmt::format("TL_FLOOR({}, {})", distance().text(), std::abs(step)));
}

Counting Counting::reversed() const {
  return {name, std::abs(step) == 1 ? last : first + steps() * step, first, -step};
}

Scope::Scope(const Nest& model) : nest(&model), expressions(model), names(names_in_use(model)) {
  // The new loops may take the names of the old, unless the text still needs those.
  if (std::ranges::any_of(model.statements,
                          [&](const Statement& s) { return hides_a_counter(model, s); }))
    return;
  for (const SourceLoop& source : model.loops) {
    const std::string& name = source.counter->name;
    const auto has_other_meaning = [&](const Statement& statement) {
      return statement.code->has([&](const Syntax& node) {
        return node.variable && node.variable->name == name &&
               std::ranges::count(model.loops, node.variable, &SourceLoop::counter) == 0;
      });
    };
    const auto is_root = [&](const Array& array) { return array.root->name == name; };
    if (std::ranges::none_of(model.arrays, is_root) &&
        std::ranges::none_of(model.statements, has_other_meaning) &&
        !model.parameters.contains(name)) {
      names.erase(name);
    }
  }
}

std::string Scope::declare(const std::string& wish) {
  return *names.insert(unused_name(wish, names)).first;
}

Counting Scope::enter(const Bounds& bounds) {
  const int sign = loop().is_downward ? -1 : 1;
  Counting counting{declare(loop().name), expressions.sum(bounds.first, sign),
                    expressions.sum(bounds.limit, sign) + -bounds.excess * sign,
                    bounds.step * sign};
  expressions.iterators.insert_or_assign(bounds.iterator, Sum(counting.name) * sign);
  return counting;
}

void Scope::replace_counter(const Counting& counting, const Sum& value) {
  expressions.iterators.at(iterator_name(static_cast<int>(loops.size()) - 1)) =
      value * counting.sign();
}

StatementText Scope::text_of(const isl::ast_node& call, const Copy& copy) const {
  Expressions shifted = expressions;
  for (const auto& [depth, distance] : copy) {
    Sum& value = shifted.iterators.at(iterator_name(depth));
    value = value + distance;
  }
  const auto arguments = call.as<isl::ast_node_user>().expr().as<isl::ast_expr_op>();
  const std::string name = arguments.arg(0).as<isl::ast_expr_id>().id().name();
  StatementText text{*nest, *std::ranges::find(nest->statements, name, &Statement::name)};
  for (int k = 1; k < static_cast<int>(arguments.n_arg()); ++k)
    text.counters.push_back(shifted.sum(arguments.arg(k)));
  text.replacements = replacements;
  text.has_comments =
      std::ranges::all_of(copy, [](const auto& entry) { return entry.second == 0; });
  return text;
}

Lines local_declarations(const Nest& nest, const Node& node) {
  Lines lines;
  for (const int a : node.locals) {
    lines += {declaration_of(type_text_of(nest, *nest.arrays[a].root), nest.arrays[a].name) + ';'};
  }
  return lines;
}

}  // namespace treadle::loops
