#include "loops/model/ranking.hpp"

#include <algorithm>

namespace treadle::loops {
namespace {

/// C's `fabs` widens a float, but does not round it.
bool fits_exactly(const Syntax& value, const Type& type) {
  const Syntax& code = value.bare();
  return code.type.canonical == type.canonical ||
         (code.is(Syntax::Kind::call, "fabs") && code.is_library_call &&
          type.kind == Type::Kind::floating && fits_exactly(code[0], type));
}

/// Whether `challenger` certainly reads the place, or another member of the same object.
bool is_read_by(const Syntax& place, const Syntax& challenger) {
  using enum Syntax::Kind;
  const auto is_near = [&](const Syntax& node) {
    return is_same_code(node, place) ||
           (node.kind == member && place.kind == member && is_same_code(node[0], place[0]));
  };
  const auto may_skip = [](const Syntax& node) {
    return node.is_choice() || node.kind == size || node.is(unary, "&");
  };
  return challenger.has(is_near) && !challenger.has(may_skip);
}

/// For some values of its operands.
bool may_be_undefined(const Syntax& operation) {
  if (!operation.type.is_integer()) return false;
  if (operation.kind == Syntax::Kind::cast) return !operation[0].bare().type.is_integer();
  const bool has_constant = operation.children.back().bare().value.value_or(0) > 0;
  const bool overflows =
      !operation.type.is_unsigned && has_any({operation.word}, {"+", "-", "*", "<<"});
  const bool is_negative_constant = operation.children.size() == 1 && has_constant;
  return (overflows && !is_negative_constant) ||
         (has_any({operation.word}, {"/", "%", "<<", ">>"}) && !has_constant);
}

}  // namespace

bool is_rival(const Syntax& challenger, const Syntax& incumbent, const Syntax& store) {
  if (is_same_code(incumbent, store[0])) return is_same_code(challenger, store[1]);
  return is_same_node(challenger.bare(), incumbent.bare()) &&
         std::ranges::equal(
             challenger.bare().children, incumbent.bare().children,
             [&](const Syntax& a, const Syntax& b) { return is_rival(a, b, store); });
}

bool keeps_its_rank(const Syntax& store, const Syntax& incumbent) {
  const Type& type = store[0].type;
  if (!is_same_code(incumbent, store[0])) return store[1].bare().type.canonical == type.canonical;
  return incumbent.type.canonical == type.canonical || fits_exactly(store[1], type);
}

bool is_only_a_subscript(const Syntax& key, const Syntax& incumbent) {
  if (is_same_code(incumbent, key)) return false;
  const Syntax& code = incumbent.bare();
  return std::ranges::all_of(code.children, [&](const Syntax& part) {
    const bool is_it = code.kind == Syntax::Kind::subscript && is_same_code(part, key);
    return is_it || is_only_a_subscript(key, part);
  });
}

bool is_safe_after(const Syntax& value, const Syntax& challenger) {
  using enum Syntax::Kind;
  const Syntax& code = value.bare();
  if (value.type.is_integer() && code.type.kind == Type::Kind::floating) return false;
  if (code.kind == literal || is_read_by(code, challenger)) return true;
  if (code.is_place()) {
    const auto leads_away = [](const Syntax& node) {
      return node.kind == subscript || (node.variable && node.variable->is_reference);
    };
    return code.owner() != nullptr && !code.has(leads_away);
  }
  const bool is_operation =
      code.kind == unary || code.kind == binary || code.kind == cast || code.kind == conditional;
  return is_operation && !may_be_undefined(code) &&
         std::ranges::all_of(code.children,
                             [&](const Syntax& part) { return is_safe_after(part, challenger); });
}

}  // namespace treadle::loops
