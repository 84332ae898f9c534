#include "loops/c/syntax.hpp"

#include <algorithm>

namespace treadle::loops {

const Syntax& Syntax::bare() const {
  return kind == Kind::parentheses || is(Kind::cast, "") ? children[0].bare() : *this;
}

const Variable* Syntax::as_variable() const {
  return bare().kind == Kind::variable ? bare().variable : nullptr;
}

void Syntax::walk(const std::function<void(const Syntax&)>& visit) const {
  visit(*this);
  for (const Syntax& child : children) child.walk(visit);
}

const Syntax* Syntax::find(const std::function<bool(const Syntax&)>& wanted) const {
  if (wanted(*this)) return this;
  for (const Syntax& child : children) {
    if (const Syntax* found = child.find(wanted)) return found;
  }
  return nullptr;
}

void Syntax::walk_deep(const std::function<void(const Syntax&)>& visit) const {
  walk([&](const Syntax& node) {
    visit(node);
    if (node.callee) node.callee->body.walk_deep(visit);
  });
}

bool Syntax::has_deep(const std::function<bool(const Syntax&)>& wanted) const {
  return has([&](const Syntax& node) {
    return wanted(node) || (node.callee && node.callee->body.has_deep(wanted));
  });
}

bool Syntax::is_place() const {
  return kind == Kind::variable || kind == Kind::subscript || is(Kind::unary, "*") ||
         (kind == Kind::member && (word.starts_with("->") || children[0].bare().is_place())) ||
         (callee && callee->returns_reference);
}

const Variable* Syntax::owner() const {
  const Syntax& node = bare();
  const bool is_part = (node.kind == Kind::member || node.kind == Kind::subscript) &&
                       node[0].bare().type.kind != Type::Kind::pointer;
  if (!is_part) return node.as_variable();
  const Variable* whole = node[0].owner();
  return whole && whole->type.kind != Type::Kind::pointer ? whole : nullptr;
}

bool Syntax::assigns(const Variable* target) const {
  return has_deep([&](const Syntax& node) {
    return node.kind == Kind::assignment && node[0].owner() == target;
  });
}

bool Syntax::ends_in_block() const {
  const bool has_body = (is_loop() && word != "a do loop") || kind == Kind::branch ||
                        kind == Kind::selection || is_range;
  return has_body ? children.back().ends_in_block() : kind == Kind::block;
}

const Syntax* Syntax::find_jump(std::string_view name) const {
  if (is(Kind::jump, name)) return this;
  if ((is_loop() && name != "return") || (kind == Kind::selection && name == "break"))
    return nullptr;
  for (const Syntax& child : children) {
    if (const Syntax* found = child.find_jump(name)) return found;
  }
  return nullptr;
}

bool is_same_node(const Syntax& a, const Syntax& b) {
  const bool is_same_number = a.value ? a.value == b.value : a.real && a.real == b.real;
  return (a.kind != Syntax::Kind::literal || is_same_number) && a.kind == b.kind &&
         a.word == b.word && a.variable == b.variable && a.referent == b.referent &&
         a.type.canonical == b.type.canonical;
}

bool is_same_code(const Syntax& first, const Syntax& second) {
  return is_same_node(first.bare(), second.bare()) &&
         std::ranges::equal(first.bare().children, second.bare().children, is_same_code);
}

}  // namespace treadle::loops
