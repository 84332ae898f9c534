// How the TreeBuilder reads a call, and follows it into the function's body.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "loops/c/purity.hpp"
#include "loops/c/tree_builder.hpp"
#include "loops/c/types.hpp"

namespace treadle::loops {
namespace {

/// Of all the callees of one call. Functions that call each other twice would double it each time.
constexpr int kMostNodesOfCallees = 10000;

bool has_object(CXCursor function) {
  return (function.kind == CXCursor_CXXMethod || function.kind == CXCursor_ConversionFunction) &&
         clang_CXXMethod_isStatic(function) == 0;
}

bool is_from_library(CXCursor function) {
  const CXCursor definition = clang_getCursorDefinition(function);
  // The compiler's own are declared nowhere.
  const std::string name = name_of(function);
  return is_null(definition) ? is_in_system_header(clang_getCanonicalCursor(function)) ||
                                   is_in_system_header(function) || name.starts_with("__builtin_")
                             : is_in_system_header(definition);
}

bool has_own_pragma(const std::vector<Pragma>& pragmas, CXCursor definition) {
  const CXSourceRange extent = clang_getCursorExtent(definition);
  const Span span{expanded_at(clang_getRangeStart(extent)), expanded_at(clang_getRangeEnd(extent))};
  return std::ranges::any_of(pragmas, [&](const Pragma& pragma) {
    return span.contains(pragma.span) && !pragma.is_blank && !pragma.is_hint();
  });
}

/// The body of a pure function is not searched for its effects, so it must show its value plainly.
bool is_hard_to_follow(const Syntax& code) {
  using enum Syntax::Kind;
  const bool is_pointer = code.kind == declaration &&
                          (code.type.kind == Type::Kind::pointer || code.variable->is_reference);
  return code.kind == other || code.kind == label || code.is(unary, "&") || is_pointer ||
         (code.is(unary, "*") || (code.kind == call && !code.is_pure));
}

/// A name that the caller lacks does no harm if nothing can write to what it names.
const Syntax* hidden_variable_in(const Syntax& body) {
  return body.find([](const Syntax& node) {
    return node.is_hidden && node.variable &&
           (!node.variable->is_const || node.type.kind == Type::Kind::pointer);
  });
}

}  // namespace

bool TreeBuilder::is_hidden_at_call(CXCursor declaration) const {
  if (!is_in_callee()) return false;
  const CXCursor first = clang_getCanonicalCursor(declaration);
  CXCursor scope = clang_getCursorLexicalParent(first);
  if (scope.kind == CXCursor_EnumDecl) scope = clang_getCursorLexicalParent(scope);
  const std::string name = name_of(declaration);
  return clang_Cursor_getNumArguments(scope) >= 0 || local_names_.contains(name) ||
         clang_getCXXAccessSpecifier(first) > CX_CXXPublic ||
         (!is_in_system_header(first) &&
          preprocessor_.macros.in_force(name, call_span_.begin) != nullptr) ||
         preprocessor_.span_of(first).begin > preprocessor_.span_of(frames_[0].function).begin;
}

bool TreeBuilder::is_hidden_at_call(const std::string& macro) const {
  return is_in_callee() && (!preprocessor_.macros.is_defined_once(macro) ||
                            preprocessor_.macros.in_force(macro, call_span_.begin) == nullptr);
}

std::string TreeBuilder::mystery_of(CXCursor definition) const {
  const FileText* file = is_null(definition) ? nullptr : preprocessor_.file_of(definition);
  if (!file) return "has no body in this file or its headers";
  if (has_attribute(definition, "weak")) return "is weak, so the linker may replace it";
  if (clang_CXXMethod_isVirtual(definition) != 0) return "is virtual";
  if (clang_Cursor_isVariadic(definition) != 0) return "takes any number of arguments";
  if (clang_Cursor_isAnonymous(clang_getCursorSemanticParent(definition)) != 0 &&
      has_object(definition))
    return "is a lambda, and no function";
  const auto is_it = [&](const Frame& frame) {
    return clang_equalCursors(frame.function, definition) != 0;
  };
  if (std::ranges::any_of(frames_, is_it)) return "calls itself";
  if (!pragmas_.contains(file)) pragmas_[file] = pragmas_in(*file, preprocessor_.macros);
  return has_own_pragma(pragmas_.at(file), definition) ? "has a pragma of its own" : "";
}

void TreeBuilder::expand(CXCursor function, Syntax& call) {
  const CXCursor definition = clang_getCursorDefinition(function);
  const std::vector<CXCursor> parts = children_of(definition);
  const auto body = std::ranges::find(parts, CXCursor_CompoundStmt, &CXCursor::kind);
  call.mystery = mystery_of(body == parts.end() ? clang_getNullCursor() : definition);
  if (!call.mystery.empty()) return;
  if (!is_in_callee()) {
    call_span_ = call.span;
    nodes_left_ = kMostNodesOfCallees;
  }
  const auto before = std::tuple(depth_, loop_depth_, frames_.size());
  frames_.push_back({definition});
  try {
    Callee callee{.returns_reference = is_reference(clang_getCursorResultType(definition))};
    if (has_object(definition)) callee.parameters.push_back(object_at(call_span_).variable);
    for (int k = 0; k < clang_Cursor_getNumArguments(definition); ++k)
      callee.parameters.push_back(&variable_for(clang_Cursor_getArgument(definition, k)));
    callee.body = convert(*body);
    if (const Syntax* hidden = hidden_variable_in(callee.body)) {
      call.mystery =
          fmt::format("uses {}, a name that has no meaning or another one here", hidden->word);
    } else if (callee.parameters.size() != call.children.size()) {
      call.mystery = "takes other arguments than it is given";
    } else if (call.is_pure && callee.body.has(is_hard_to_follow)) {
      call.mystery = "has jumps or pointers of its own";
    } else {
      call.callee = std::make_shared<Callee>(std::move(callee));
    }
  } catch (const Refusal&) {
    call.mystery = "is too long to follow, with all that it calls";
  }
  std::tie(depth_, loop_depth_, std::ignore) = before;
  frames_.resize(std::get<2>(before));
}

void TreeBuilder::read_call(CXCursor cursor, Syntax& node) {
  const CXCursor function = clang_getCursorReferenced(cursor);
  const std::vector<CXCursor> parts = children_of(cursor);
  const int count = clang_Cursor_getNumArguments(cursor);
  node.kind = Syntax::Kind::call;
  node.type = type_of(cursor);
  node.word = name_of(cursor);
  // The object of an operator is among its arguments. That of another method is not.
  if (has_object(function) && count == clang_Cursor_getNumArguments(function)) {
    const std::vector<CXCursor> named = children_of(parts[0]);
    const auto object = std::ranges::find_if(
        named, [](CXCursor part) { return clang_isExpression(part.kind) != 0; });
    node.children.push_back(object == named.end() ? object_at(node.span) : convert(*object));
    if (node[0].type.kind == Type::Kind::pointer &&
        node[0].type.container == Type::Container::none) {
      node.children = {{.kind = Syntax::Kind::unary,
                        .word = "*",
                        .type = *node[0].type.element,
                        .children = {node[0]},
                        .span = node[0].span}};
    }
  }
  for (int k = 0; k < count; ++k)
    node.children.push_back(convert(clang_Cursor_getArgument(cursor, k)));
  if (clang_Cursor_getNumArguments(function) < 0 || clang_isDeclaration(function.kind) == 0) {
    if (!parts.empty()) node.children.push_back(convert(parts[0]));
    node.mystery = "is called through a pointer";
  } else {
    node.is_library_call = is_from_library(function);
    if (unit_.is_cxx && read_cxx_call(function, node)) return;
    node.referent = clang_getCanonicalCursor(function).data[0];
    node.is_pure = is_pure_function(function);
    node.mystery = "lies in no loop";
    if (loop_depth_ > 0) expand(function, node);
    if (node.is_library_call) node.mystery = "is a library function whose effects are not known";
  }
  if (unit_.is_cxx) mark_references(function, node);
}

}  // namespace treadle::loops
