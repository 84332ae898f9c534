#include "loops/c/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "loops/c/library.hpp"

namespace treadle::loops {
namespace {

[[noreturn]] void cannot_spell(const Syntax& code, const std::string& what) {
  throw Refusal{code.span.begin, what + " cannot be written a second time"};
}

std::string number_in(const Syntax& code) {
  const std::string cast = code.type.canonical == "int" || code.type.canonical == "double"
                               ? ""
                               : '(' + spelling_of(code.type, code) + ')';
  if (code.value) return cast + as_operand(std::to_string(*code.value));
  if (!code.real || !std::isfinite(*code.real)) cannot_spell(code, "a number");
  return fmt::format("{}{:#}", cast, *code.real);
}

/// The compiler's own, which needs no header. C++ has one name for all precisions.
std::string builtin_for(const Syntax& call) {
  if (!call.is_library_call || !is_math_function(call.word))
    cannot_spell(call, "the call of " + call.word);
  if (call.word.starts_with("__builtin_") || call.children.empty()) return call.word;
  const Type& type = call.type.is_integer() ? call[0].type : call.type;
  if (call.word == "abs" && type.is_integer()) return "__builtin_llabs";
  std::string name = call.word == "abs" ? "fabs" : call.word;
  if (lacks_a_precision(name) && type.canonical == "float") name += 'f';
  if (lacks_a_precision(name) && type.canonical == "long double") name += 'l';
  return "__builtin_" + name;
}

}  // namespace

std::string as_operand(const std::string& text) {
  return names_in(text) == Names{text} ? text : '(' + text + ')';
}

std::string spelling_of(const Type& type, const Syntax& at) {
  const bool has_variable_length = type.element && type.element->bits == 0;
  if (type.canonical.find("(unnamed") != std::string::npos || has_variable_length ||
      (type.kind == Type::Kind::array && type.bits == 0))
    cannot_spell(at, "the type " + type.name);
  return type.canonical;
}

std::string spelling_of(const Syntax& code, const Substitution& substitute) {
  using enum Syntax::Kind;
  if (code.is_hidden) cannot_spell(code, code.word + ", which only a callee may name,");
  if (code.is(size, "length")) {
    return fmt::format(
        "(sizeof {0} / sizeof {0}[0])",
        as_operand(spelling_of(code[0], [](const Syntax&) { return std::nullopt; })));
  }
  if (code.kind == size) return number_in(code);
  std::vector<std::string> parts;
  for (const Syntax& child : code.children) {
    const std::optional<std::string> special = substitute(child);
    parts.push_back(special ? *special : spelling_of(child, substitute));
  }
  switch (code.kind) {
    case literal:
      return code.word.empty() ? number_in(code) : code.word;
    case variable:
      return code.word;
    case unary:
      return '(' + code.word + as_operand(parts[0]) + ')';
    case binary:
    case assignment:
      if (parts.size() == 2)
        return fmt::format("{} {} {}", as_operand(parts[0]), code.word, as_operand(parts[1]));
      return code.is_postfix ? parts[0] + code.word : '(' + code.word + parts[0] + ')';
    case conditional:
      return fmt::format("({} ? {} : {})", as_operand(parts[0]), parts[1], as_operand(parts[2]));
    case parentheses:
      return code[0].type.container == Type::Container::none ||
                     code.type.container != Type::Container::none
                 ? '(' + parts[0] + ')'
                 : parts[0] + ".data()";
    case cast:
      // What takes the value may be spelled with other types than the original has.
      if (code.word.empty() &&
          !(code.type.is_number() && code.type.canonical != code[0].type.canonical))
        return parts[0];
      return '(' + spelling_of(code.type, code) + ')' + as_operand(parts[0]);
    case subscript:
      return parts[0] + '[' + parts[1] + ']';
    case member:
      return parts[0] + code.word;
    case call:
      return fmt::format("(({}){}({}))", spelling_of(code.type, code), builtin_for(code),
                         fmt::join(parts, ", "));
    default:
      cannot_spell(code, code.kind == list ? "an initialiser" : code.word);
  }
}

}  // namespace treadle::loops
