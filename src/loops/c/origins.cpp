#include "loops/c/origins.hpp"

#include <algorithm>

#include "loops/c/types.hpp"

namespace treadle::loops {
namespace {

const void* identity_of(CXCursor declaration) {
  return clang_getCanonicalCursor(declaration).data[0];
}

bool is_pointer(CXCursor cursor) {
  const CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
  const bool is_array = clang_getArrayElementType(type).kind != CXType_Invalid;
  return type.kind == CXType_Pointer || (is_array && cursor.kind == CXCursor_ParmDecl);
}

bool is_assignment(CXCursor code) {
  return code.kind == CXCursor_BinaryOperator &&
         clang_getCursorBinaryOperatorKind(code) == CXBinaryOperator_Assign;
}

/// Whether `user` only reads the variable, or moves it along its array.
bool keeps_origin(CXCursor user) {
  return user.kind == CXCursor_UnexposedExpr || user.kind == CXCursor_UnaryExpr ||
         user.kind == CXCursor_CompoundAssignOperator ||
         (user.kind == CXCursor_UnaryOperator &&
          clang_getCursorUnaryOperatorKind(user) != CXUnaryOperator_AddrOf);
}

}  // namespace

OriginFinder::OriginFinder(CXTranslationUnit unit, const Preprocessor& preprocessor)
    : preprocessor_(preprocessor) {
  for (const CXCursor cursor : children_of(clang_getTranslationUnitCursor(unit))) {
    if (clang_isDeclaration(cursor.kind) != 0 && preprocessor.file_of(cursor))
      read(cursor, cursor, clang_getNullCursor());
  }
}

void OriginFinder::read(CXCursor code, CXCursor user, CXCursor function) {
  std::vector<CXCursor> parts = children_of(code);
  const CXCursor named = clang_getCursorReferenced(code);
  if (code.kind == CXCursor_FunctionDecl || code.kind == CXCursor_LambdaExpr) function = code;
  if (code.kind == CXCursor_VarDecl && !is_null(clang_Cursor_getVarDeclInitializer(code)))
    values_.emplace(identity_of(code), clang_Cursor_getVarDeclInitializer(code));
  if (code.kind == CXCursor_ReturnStmt && !parts.empty() && function.kind == CXCursor_FunctionDecl)
    values_.emplace(identity_of(function), parts[0]);
  if (code.kind == CXCursor_OverloadedDeclRef) {  // in a template, which may make any call of it
    for (unsigned k = 0; k < clang_getNumOverloadedDecls(code); ++k)
      lost_.insert(identity_of(clang_getOverloadedDecl(code, k)));
  }
  if (code.kind == CXCursor_DeclRefExpr &&
      (named.kind == CXCursor_FunctionDecl || !keeps_origin(user)))
    lost_.insert(identity_of(named));

  const CXCursor callee = code.kind == CXCursor_CallExpr && named.kind == CXCursor_FunctionDecl
                              ? clang_getCursorDefinition(named)
                              : clang_getNullCursor();
  const int count = clang_Cursor_getNumArguments(code);
  if (!is_null(callee) && count == clang_Cursor_getNumArguments(callee) &&
      count + 1 == std::ssize(parts)) {
    for (int k = 0; k < count; ++k)
      values_.emplace(identity_of(clang_Cursor_getArgument(callee, k)),
                      clang_Cursor_getArgument(code, k));
    parts.erase(parts.begin());
  } else if (is_assignment(code) && parts[0].kind == CXCursor_DeclRefExpr) {
    values_.emplace(identity_of(clang_getCursorReferenced(parts[0])), parts[1]);
    parts.erase(parts.begin());
  }
  for (const CXCursor part : parts) read(part, code, function);
}

/// Whether other options of the compiler may give it other code, or other callers.
bool OriginFinder::may_differ(CXCursor function) const {
  const FileText* file = preprocessor_.file_of(function);
  if (function.kind != CXCursor_FunctionDecl || !file) return true;
  const Macros& macros = preprocessor_.macros;
  const CXSourceRange extent = clang_getCursorExtent(function);
  const Span span{expanded_at(clang_getRangeStart(extent)), expanded_at(clang_getRangeEnd(extent))};
  const auto may_be_code = [&](const std::string& name) {
    const Macro* macro = macros.in_force(name, file->site_of(span.begin).in_main());
    const bool is_live_assert = macro != nullptr && texts_of(macro->body).contains("__assert_fail");
    return macros.is_settable(name) && !is_live_assert &&
           !(macro && is_closed_constant(macro->body));
  };
  return std::ranges::any_of(file->conditionals,
                             [&](const Conditional& c) { return c.span.overlaps(span); }) ||
         std::ranges::any_of(macros.reach(texts_of(file->code_in(span))), may_be_code) ||
         preprocessor_.skipped_words.contains(name_of(function));
}

/// Whether each call gives new memory.
bool OriginFinder::allocates(CXCursor function, std::set<Key> callers) const {
  if (is_in_system_header(function))
    return has_any({name_of(function)}, {"malloc", "calloc", "aligned_alloc"});
  const CXCursor definition = clang_getCursorDefinition(function);
  if (is_null(definition) || may_differ(definition) || has_attribute(definition, "weak") ||
      !callers.insert(identity_of(function)).second)
    return false;
  // What it is given, or finds elsewhere, is not new.
  for_each_below(definition, [&](CXCursor part) {
    if (part.kind == CXCursor_ParmDecl && is_pointer(part)) callers.insert(nullptr);
    if (part.kind == CXCursor_DeclRefExpr &&
        clang_Cursor_hasVarDeclGlobalStorage(clang_getCursorReferenced(part)) == 1 &&
        !is_in_system_header(clang_getCursorReferenced(part)))
      callers.insert(nullptr);
  });
  Origins inner;
  const auto [first, end] = values_.equal_range(identity_of(function));
  return !callers.contains(nullptr) && std::all_of(first, end, [&](const auto& result) {
    return add_value(result.second, inner, callers);
  });
}

/// Each tells whether all is known.
bool OriginFinder::add_value(CXCursor value, Origins& origins, std::set<Key>& seen) const {
  std::vector<CXCursor> parts = children_of(value);
  const auto add = [&](CXCursor part) { return add_value(part, origins, seen); };
  switch (value.kind) {
    case CXCursor_IntegerLiteral:
      return integer_value_of(value) == 0;
    case CXCursor_DeclRefExpr:
      return add_variable(clang_getCursorReferenced(value), origins, seen);
    case CXCursor_ParenExpr:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
      return add(parts.back());
    case CXCursor_UnexposedExpr:
      return parts.size() == 1 && add(parts[0]);
    case CXCursor_BinaryOperator:
      return clang_getCursorBinaryOperatorKind(value) == CXBinaryOperator_Add &&
             is_pointer(parts[0]) && add(parts[0]);
    case CXCursor_CallExpr:
      origins.insert(value.data[1]);
      return clang_getCursorReferenced(value).kind == CXCursor_FunctionDecl &&
             allocates(clang_getCursorReferenced(value), seen);
    default:
      return false;
  }
}

bool OriginFinder::add_variable(CXCursor variable, Origins& origins, std::set<Key>& seen) const {
  const Key key = identity_of(variable);
  if (!seen.insert(key).second) return true;
  const CXCursor function = clang_getCursorSemanticParent(variable);
  const bool has_other_callers = clang_getCursorLinkage(function) != CXLinkage_Internal ||
                                 lost_.contains(identity_of(function));
  if (!is_pointer(variable) || lost_.contains(key) || may_differ(function) ||
      clang_Cursor_hasVarDeclGlobalStorage(variable) == 1 ||
      (variable.kind == CXCursor_ParmDecl && has_other_callers))
    return false;
  const auto [first, end] = values_.equal_range(key);
  return std::all_of(first, end,
                     [&](const auto& entry) { return add_value(entry.second, origins, seen); });
}

Origins OriginFinder::of(CXCursor variable) const {
  Origins origins;
  std::set<Key> seen;
  return add_variable(variable, origins, seen) ? origins : Origins();
}

}  // namespace treadle::loops
