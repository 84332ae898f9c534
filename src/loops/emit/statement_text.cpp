#include "loops/emit/statement_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/c/spelling.hpp"
#include "loops/emit/comments.hpp"
#include "loops/emit/expressions.hpp"
#include "loops/model/affine.hpp"

namespace treadle::loops {
namespace {

struct Edit {
  std::size_t end = 0;
  std::string text;
};
using Edits = std::map<std::size_t, Edit>;  // by their first byte

int counter_depth(const Nest& nest, const Statement& statement, const Variable* variable) {
  for (int k = 0; k < statement.depth(); ++k) {
    if (nest.loops[statement.loops[k]].counter == variable) return k;
  }
  return kNone;
}

/// What stands for a private variable, or nothing if it is not one.
std::string private_text(const StatementText& text, const Variable* variable) {
  for (const Access& access : text.statement.accesses) {
    const Array& array =
        text.nest.arrays[access.stands_for == kNone ? access.array : access.stands_for];
    if (array.root != variable) continue;
    if (array.stored_by == kNone) {
      if (array.is_private()) return array.name;
      continue;
    }
    const Statement& store = text.nest.statements[array.stored_by];
    const Syntax& target = (*store.code)[0];
    const std::string element = StatementText{text.nest, store, text.counters}.part(target);
    return target.kind == Syntax::Kind::unary ? '(' + element + ')' : element;
  }
  return {};
}

/// The model has shown that an affine subscript has the same value in any type.
enum class Setting : std::uint8_t { value, subscript, whole_subscript };

std::string counter_text(const Sum& value, const Type& type, Setting setting) {
  if (setting == Setting::whole_subscript) return value.text();
  // A bare number would turn the product `i * n` of a wide counter into one of ints.
  const bool narrows = value.is_constant() && type.bits > 32;
  if (setting == Setting::subscript) return narrows ? "(long)" + value.operand() : value.operand();
  const bool is_widened = value.alone() != value.text();
  return fmt::format("({}){}", type.name, is_widened ? value.alone() : value.operand());
}

Setting setting_of(const Nest& nest, const Syntax& child, const Syntax& parent, Setting outer) {
  using enum Syntax::Kind;
  if (parent.kind == subscript && &child == &parent[1])
    return nest.opaque_subscripts.contains(&child) ? Setting::value : Setting::whole_subscript;
  // The types of the arguments choose among the functions of C++.
  if (parent.kind == call || parent.is(conditional, "min") || parent.is(conditional, "max"))
    return Setting::value;
  return outer == Setting::whole_subscript && &parent.bare() == &parent ? Setting::subscript
                                                                        : outer;
}

void collect_edits(const StatementText& text, const Syntax& code, Setting setting, Edits& edits) {
  if (const auto replaced = text.replacements.find(&code); replaced != text.replacements.end()) {
    edits[code.span.begin] = {code.span.end, replaced->second};
    return;
  }
  for (const Access& access : text.statement.accesses) {
    const std::string& holder = text.nest.arrays[access.array].holder;
    if (access.site != &code || holder.empty()) continue;
    edits[code.span.begin] = {code.span.end, holder};
    return;
  }
  if (code.kind == Syntax::Kind::variable && code.written_at != std::string::npos) {
    // A macro may use its argument in more places than this one.
    if (code.span.begin != code.written_at) setting = Setting::value;
    const int depth = counter_depth(text.nest, text.statement, code.variable);
    const std::string name = depth == kNone
                                 ? private_text(text, code.variable)
                                 : counter_text(text.counters[depth], code.type, setting);
    if (!name.empty()) edits[code.written_at] = {code.written_at + code.word.size(), name};
  }
  for (const Syntax& child : code.children)
    collect_edits(text, child, setting_of(text.nest, child, code, setting), edits);
}

/// Declares the counters that a macro names around the `lines` of the statement.
Lines with_hidden_counters(const StatementText& text, const Lines& lines) {
  Lines body;
  for (int k = 0; k < text.statement.depth(); ++k) {
    const Variable* counter = text.nest.loops[text.statement.loops[k]].counter;
    if (!text.statement.code->has([&](const Syntax& node) {
          return node.variable == counter && node.written_at == std::string::npos;
        }))
      continue;
    // NDEBUG may take away the assertion that names it.
    body.push_back(fmt::format("const {} __attribute__((unused)) = {};",
                               declaration_of(counter->type.name, counter->name),
                               text.counters[k].text()));
  }
  return body.empty() ? lines : braced("", body += lines);
}

/// Of `for (auto& x : v)`: the declaration `auto& x = v[counter];`.
std::string element_of_range(const StatementText& text) {
  const Syntax& declaration = (*text.statement.code)[0];
  const Syntax& element = declaration[0].bare();
  const Span name{declaration.span.begin,
                  declaration.variable->declared_at + declaration.variable->name.size()};
  return fmt::format("{} = {}[{}];", text.nest.unit->source[name],
                     as_operand(text.part(element[0])), element[1].word);
}

Lines hand_over(const StatementText& text, const Access& access) {
  const Statement& statement = text.statement;
  Expressions expressions(text.nest);
  for (int k = 0; k < statement.depth(); ++k)
    expressions.iterators.emplace(counter_parameter(k), text.counters[k]);
  const isl::multi_id counters = counters_tuple(text.nest.ctx(), statement.depth(), statement.name);
  const std::string is_last = expressions.condition(access.elements.domain().bind(counters),
                                                    statement.domain.bind(counters));
  const Array& outer = text.nest.arrays[access.array];
  return {fmt::format("if ({}) {} = {};", is_last, outer.name, private_text(text, outer.root))};
}

}  // namespace

bool hides_a_counter(const Nest& nest, const Statement& statement) {
  return statement.code->find([&](const Syntax& node) {
    return node.kind == Syntax::Kind::variable && node.written_at == std::string::npos &&
           counter_depth(nest, statement, node.variable) != kNone;
  }) != nullptr;
}

std::string declaration_of(const std::string& type, const std::string& name) {
  if (type.starts_with("__typeof__(") && type.ends_with(')')) return type + ' ' + name;
  const std::size_t bracket = std::min(type.find('['), type.size());
  if (type.find('(') < bracket) return fmt::format("__typeof__({}) {}", type, name);
  return fmt::format("{}{}{}{}", type.substr(0, bracket), type.ends_with('*') ? "" : " ", name,
                     type.substr(bracket));
}

std::string StatementText::part(const Syntax& code) const {
  Edits edits;
  collect_edits(*this, code, Setting::value, edits);
  const Source& source = nest.unit->source;
  std::string text;
  std::size_t done = code.span.begin;
  for (const auto& [begin, edit] : edits) {
    if (begin < done) continue;  // another use of a macro's argument has replaced all of it
    text.append(source[{done, begin}]).append(edit.text);
    done = edit.end;
  }
  return text.append(source[{done, code.span.end}]);
}

Lines StatementText::whole() const {
  const Syntax& code = *statement.code;
  const Syntax& own = code.is_range ? code[1] : code;
  std::string text = code.kind == Syntax::Kind::declaration
                         ? private_text(*this, code.variable) + " = " + part(code[0])
                         : part(own);
  if (!text.ends_with(';') && !(text.ends_with('}') && code.ends_in_block())) text += ';';
  Lines lines = lines_of(text, nest.unit->source.indentation_at(own.span.begin));
  if (code.is_range) {
    Lines element{element_of_range(*this)};
    lines = element += lines;
  }
  // The new loops may have other statements after it, which a `continue` must not skip.
  if (code.is_left_by("continue")) {
    lines = braced("do", lines);
    lines.back() += " while (0);";
  }
  lines = with_hidden_counters(*this, lines);
  if (has_comments) lines = with_comments(nest, statement, lines);
  for (const Access& access : statement.accesses) {
    if (access.is_hand_over && access.writes) lines += hand_over(*this, access);
  }
  return lines;
}

}  // namespace treadle::loops
