#include "loops/model/idioms.hpp"

#include <span>

#include "loops/model/definitions.hpp"

namespace treadle::loops {

const Syntax& only_statement(const Syntax& code) {
  return code.kind == Syntax::Kind::block && code.children.size() == 1 ? only_statement(code[0])
                                                                       : code.bare();
}

const Syntax& last_conjunct(const Syntax& test) {
  const Syntax* last = &test;
  while (last->bare().is(Syntax::Kind::binary, "&&")) last = &last->bare()[1];
  return *last;
}

bool is_ordering(const Syntax& code) {
  return code.kind == Syntax::Kind::binary && has_any({code.word}, {"<", "<=", ">", ">="});
}

bool changes_something(const Syntax& code) {
  return code.has([](const Syntax& node) {
    return node.kind == Syntax::Kind::assignment || (node.callee && has_effects(node));
  });
}

void offer_statements(const Syntax& code, const std::function<bool(const Syntax&)>& take) {
  using enum Syntax::Kind;
  const Syntax& node = code.bare();
  if (take(node)) return;
  if (node.is_loop() || node.kind == selection || node.kind == case_label)
    offer_statements(node.children.back(), take);
  // The block of a statement expression has a value.
  const bool is_list = (node.kind == block && node.type.name.empty()) || node.is(binary, ",");
  if (!is_list && node.kind != branch) return;
  for (const Syntax& child : std::span(node.children).subspan(node.kind == branch ? 1 : 0))
    offer_statements(child, take);
}

}  // namespace treadle::loops
