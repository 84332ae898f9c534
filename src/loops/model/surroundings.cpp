#include "loops/model/surroundings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loops/c/library.hpp"

namespace treadle::loops {
namespace {

void check_pragmas(const TranslationUnit& unit, Span span) {
  for (const Pragma* pragma : pragmas_of(unit, span.begin)) {
    if (pragma->span.begin == span.begin && pragma->is_hint()) continue;
    throw Refusal{pragma->span.begin, pragma->is_blank
                                          ? "the loop has a macro before it that may be a pragma"
                                          : "the loop has a pragma of its own"};
  }
  for (const Directive& directive : unit.text->directives) {
    // The new loops may drop a hint, or keep it where variables have other names.
    const auto is_plain_hint = [&](const Pragma& pragma) {
      return pragma.span == directive.span && pragma.is_hint() &&
             !has_any(pragma.words, {"reduction", "private", "lastprivate", "linear", "aligned",
                                     "collapse", "parallel", "diagnostic"});
    };
    if (span.contains(directive.span) && std::ranges::none_of(unit.pragmas, is_plain_hint))
      throw Refusal{directive.span.begin,
                    "a preprocessor directive lies inside the nest; move it out of the loop"};
  }
  for (const Pragma& pragma : unit.pragmas) {
    if (span.contains(pragma.span) && !pragma.is_blank && !pragma.is_hint())
      throw Refusal{pragma.span.begin, "a pragma lies inside the nest"};
  }
}

void check_status(const Nest& nest, const Names& words) {
  const auto setter = std::ranges::find_if(words, may_set_errno);
  if (setter != words.end() && nest.span.begin < nest.function->errno_matters_until) {
    throw Refusal{
        nest.span.begin,
        fmt::format("later code reads errno, which {} would set in other threads", *setter)};
  }
  if (nest.unit->watches_float_exceptions && computes_with_floats(nest)) {
    throw Refusal{nest.span.begin,
                  "the file watches floating-point exceptions, which other threads would raise"};
  }
}

bool is_float_operation(const Syntax& code) {
  using enum Syntax::Kind;
  const auto is_floating = [](const Syntax& part) {
    return part.type.kind == Type::Kind::floating ||
           part.type.canonical.find("_Complex") != std::string::npos ||
           (part.type.kind == Type::Kind::other && part.type.canonical != "void");
  };
  const bool computes = code.kind == binary || (code.kind == assignment && code.word != "=") ||
                        (code.kind == cast && code.type.canonical != code[0].type.canonical);
  return computes && (is_floating(code) || std::ranges::any_of(code.children, is_floating));
}

}  // namespace

std::vector<const Pragma*> pragmas_of(const TranslationUnit& unit, std::size_t offset) {
  std::vector<const Pragma*> found;
  for (const Pragma& pragma : unit.pragmas) {
    if (pragma.subject == offset) found.push_back(&pragma);
  }
  return found;
}

bool computes_with_floats(const Nest& nest) {
  return std::ranges::any_of(nest.code, [](const Syntax* code) {
    return code->has([](const Syntax& node) {
      return node.kind == Syntax::Kind::call || is_float_operation(node);
    });
  });
}

void check_surroundings(const Nest& nest) {
  check_pragmas(*nest.unit, nest.span);
  check_status(nest, words_behind(*nest.unit, *nest.function, nest.span));
  const Names own = nest.unit->macros.reach(texts_of(nest.unit->text->code_in(nest.span)));
  if (own.contains("__COUNTER__"))
    throw Refusal{nest.span.begin, "__COUNTER__ has another value in each copy of a statement"};
}

}  // namespace treadle::loops
