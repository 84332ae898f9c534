#include "loops/c/purity.hpp"

#include <algorithm>
#include <array>

#include "loops/c/clang.hpp"
#include "loops/c/library.hpp"
#include "loops/c/types.hpp"

namespace treadle::loops {
namespace {

constexpr int kDeepestCalls = 4;  // also ends a recursion

bool is_declared_pure(CXCursor function) {
  // The C library calls pthread_self `const`, which it is only within one thread.
  const bool asks_the_system =
      is_in_system_header(function) && clang_Cursor_getNumArguments(function) == 0;
  const bool has_c_linkage = taken(clang_Cursor_getMangling(function)) == name_of(function);
  const bool is_the_librarys =
      is_in_system_header(function) || name_of(function).starts_with("__builtin_") || has_c_linkage;
  return (is_the_librarys && is_math_function(name_of(function))) ||
         (!asks_the_system &&
          std::ranges::count(children_of(function), CXCursor_ConstAttr, &CXCursor::kind) > 0);
}

bool is_pure_within(CXCursor function, int calls_left);

bool stays_within(CXCursor code, int calls_left) {
  constexpr std::array kOutward{CXCursor_GCCAsmStmt, CXCursor_CXXThrowExpr, CXCursor_CXXNewExpr,
                                CXCursor_CXXDeleteExpr, CXCursor_CXXReinterpretCastExpr};
  if (std::ranges::count(kOutward, code.kind) > 0) return false;
  // Constructors and methods are called without a name that would be followed below.
  if (code.kind == CXCursor_CallExpr &&
      clang_getCursorReferenced(code).kind != CXCursor_FunctionDecl)
    return false;
  if (code.kind == CXCursor_MemberRefExpr &&
      clang_getCursorReferenced(code).kind != CXCursor_FieldDecl)
    return false;
  if (code.kind == CXCursor_VarDecl && has_attribute(code, "cleanup")) return false;
  const CXType own_type = clang_getCanonicalType(clang_getCursorType(code));
  const bool makes_an_object = code.kind == CXCursor_VarDecl || code.kind == CXCursor_InitListExpr;
  if (makes_an_object && clang_isPODType(own_type) == 0) return false;
  if (code.kind == CXCursor_CStyleCastExpr && type_from(clang_getCursorType(code)).is_address()) {
    return false;
  }
  if (code.kind == CXCursor_DeclRefExpr) {
    const CXCursor named = clang_getCursorReferenced(code);
    if (named.kind == CXCursor_FunctionDecl) return is_pure_within(named, calls_left - 1);
    const CXType type = clang_getCanonicalType(clang_getCursorType(named));
    const bool is_constant = clang_isConstQualifiedType(type) != 0 &&
                             clang_isVolatileQualifiedType(type) == 0 &&
                             type_from(type).is_number();
    return clang_Cursor_hasVarDeclGlobalStorage(named) != 1 || is_constant;
  }
  return std::ranges::all_of(children_of(code),
                             [&](CXCursor child) { return stays_within(child, calls_left); });
}

bool is_pure_within(CXCursor function, int calls_left) {
  if (function.kind != CXCursor_FunctionDecl || calls_left == 0) return false;
  const CXCursor definition = clang_getCursorDefinition(function);
  // The linker may replace a weak one.
  if (is_null(definition) || has_attribute(definition, "weak")) return is_declared_pure(function);
  for (int k = 0; k < clang_Cursor_getNumArguments(definition); ++k) {
    const CXType type = clang_getCursorType(clang_Cursor_getArgument(definition, k));
    if (!type_from(type).is_number() || is_reference(type)) return false;
  }
  return (is_in_system_header(function) && is_math_function(name_of(function))) ||
         stays_within(definition, calls_left);
}

}  // namespace

bool keeps_to_itself(CXCursor code) {
  return stays_within(code, kDeepestCalls);
}

bool is_pure_function(CXCursor function) {
  return is_pure_within(function, kDeepestCalls);
}

}  // namespace treadle::loops
