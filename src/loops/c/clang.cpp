#include "loops/c/clang.hpp"

#include <limits>
#include <span>

namespace treadle::loops {

std::string taken(CXString text) {
  const char* characters = clang_getCString(text);
  std::string copy = characters ? characters : "";
  clang_disposeString(text);
  return copy;
}

std::string name_of(CXCursor cursor) {
  return taken(clang_getCursorSpelling(cursor));
}

std::vector<CXCursor> children_of(CXCursor cursor) {
  std::vector<CXCursor> children;
  const auto collect = [](CXCursor child, CXCursor, CXClientData list) {
    static_cast<std::vector<CXCursor>*>(list)->push_back(child);
    return CXChildVisit_Continue;
  };
  clang_visitChildren(cursor, collect, &children);
  return children;
}

std::optional<std::int64_t> integer_value_of(CXCursor cursor) {
  const std::unique_ptr<void, void (*)(CXEvalResult)> result(clang_Cursor_Evaluate(cursor),
                                                             clang_EvalResult_dispose);
  if (!result || clang_EvalResult_getKind(result.get()) != CXEval_Int) return std::nullopt;
  if (clang_EvalResult_isUnsignedInt(result.get()) == 0) {
    return clang_EvalResult_getAsLongLong(result.get());
  }
  const std::uint64_t value = clang_EvalResult_getAsUnsigned(result.get());
  if (value > std::numeric_limits<std::int64_t>::max()) return std::nullopt;
  return value;
}

std::optional<double> real_value_of(CXCursor cursor) {
  const std::unique_ptr<void, void (*)(CXEvalResult)> result(clang_Cursor_Evaluate(cursor),
                                                             clang_EvalResult_dispose);
  if (!result || clang_EvalResult_getKind(result.get()) != CXEval_Float ||
      clang_Type_getSizeOf(clang_getCursorType(cursor)) > 8)
    return std::nullopt;
  return clang_EvalResult_getAsDouble(result.get());
}

bool is_null(CXCursor cursor) {
  return clang_Cursor_isNull(cursor) != 0;
}

bool is_in_system_header(CXCursor cursor) {
  return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) != 0;
}

void for_each_below(CXCursor cursor, const std::function<void(CXCursor)>& visit) {
  for (const CXCursor child : children_of(cursor)) {
    visit(child);
    for_each_below(child, visit);
  }
}

std::string qualified_name_of(CXCursor declaration) {
  std::string name = name_of(declaration);
  for (CXCursor scope = clang_getCursorSemanticParent(declaration);
       clang_isDeclaration(scope.kind) != 0; scope = clang_getCursorSemanticParent(scope)) {
    const bool is_class = scope.kind == CXCursor_StructDecl || scope.kind == CXCursor_ClassDecl ||
                          clang_EnumDecl_isScoped(scope) != 0;
    if (is_class && clang_Cursor_isAnonymous(scope) == 0)
      return taken(clang_getTypeSpelling(clang_getCursorType(scope))) + "::" + name;
    if (scope.kind == CXCursor_Namespace && clang_Cursor_isAnonymous(scope) == 0) {
      name.insert(0, name_of(scope) + "::");
    } else if (clang_Cursor_getNumArguments(scope) >= 0) {
      break;  // a function
    }
  }
  return name;
}

std::string global_name_of(CXCursor declaration) {
  for (CXCursor scope = clang_getCursorLexicalParent(declaration);
       clang_isDeclaration(scope.kind) != 0; scope = clang_getCursorLexicalParent(scope)) {
    if (clang_Cursor_getNumArguments(scope) >= 0) return qualified_name_of(declaration);
  }
  return "::" + qualified_name_of(declaration);
}

std::optional<std::vector<std::size_t>> semicolons_of(CXCursor statement) {
  const std::vector<Token> tokens =
      tokens_in(clang_Cursor_getTranslationUnit(statement), clang_getCursorExtent(statement));
  if (tokens.empty() || tokens[0].span.begin != expanded_at(clang_getCursorLocation(statement)) ||
      tokens[0].kind != CXToken_Keyword)
    return std::nullopt;
  std::vector<std::size_t> offsets;
  int depth = 0;
  for (const Token& token : tokens) {
    if (token.text == ";" && depth == 1) offsets.push_back(token.span.begin);
    if (token.text == "(") ++depth;
    if (token.text == ")" && --depth == 0) break;
  }
  return offsets;
}

bool has_attribute(CXCursor declaration, const std::string& name) {
  if (clang_Cursor_hasAttrs(declaration) == 0) return false;
  // libclang has no kind for most attributes, but prints them with their macros expanded.
  const std::unique_ptr<void, void (*)(CXPrintingPolicy)> policy(
      clang_getCursorPrintingPolicy(declaration), clang_PrintingPolicy_dispose);
  clang_PrintingPolicy_setProperty(policy.get(), CXPrintingPolicy_TerseOutput, 1);
  clang_PrintingPolicy_setProperty(policy.get(), CXPrintingPolicy_SuppressInitializers, 1);
  const std::string text = taken(clang_getCursorPrettyPrinted(declaration, policy.get()));
  return text.find("((" + name) != std::string::npos || text.find("::" + name) != std::string::npos;
}

std::size_t expanded_at(CXSourceLocation location) {
  unsigned offset = 0;
  clang_getExpansionLocation(location, nullptr, nullptr, nullptr, &offset);
  return offset;
}

std::vector<Token> tokens_in(CXTranslationUnit unit, CXSourceRange range) {
  CXToken* first = nullptr;
  unsigned count = 0;
  clang_tokenize(unit, range, &first, &count);
  std::vector<Token> tokens;
  for (const CXToken token : std::span(first, count)) {
    const CXSourceRange extent = clang_getTokenExtent(unit, token);
    const CXSourceLocation start = clang_getRangeStart(extent);
    tokens.push_back({taken(clang_getTokenSpelling(unit, token)),
                      clang_getTokenKind(token),
                      start,
                      {expanded_at(start), expanded_at(clang_getRangeEnd(extent))}});
  }
  clang_disposeTokens(unit, first, count);
  return tokens;
}

}  // namespace treadle::loops
