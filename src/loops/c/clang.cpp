#include "loops/c/clang.hpp"

#include <algorithm>
#include <limits>
#include <span>

namespace treadle::loops {
namespace {

Type::Kind kind_of_type(CXTypeKind kind) {
  if (CXType_Bool <= kind && kind <= CXType_Int128) return Type::Kind::integer;
  switch (kind) {
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
      return Type::Kind::floating;
    case CXType_Pointer:
      return Type::Kind::pointer;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
      return Type::Kind::array;
    case CXType_Record:
    case CXType_Complex:
      return Type::Kind::record;
    default:
      return Type::Kind::other;
  }
}

}  // namespace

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

Type type_from(CXType type) {
  if (type.kind == CXType_Invalid) return {};
  CXType plain = clang_getCanonicalType(type);
  Type result{
      .name = taken(clang_getTypeSpelling(clang_getUnqualifiedType(type))),
      .canonical = taken(clang_getTypeSpelling(clang_getUnqualifiedType(plain))),
      .is_volatile = clang_isVolatileQualifiedType(plain) != 0 || plain.kind == CXType_Atomic};
  if (plain.kind == CXType_Enum) {
    plain = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(plain)));
    // One without a name is compatible with this integer type.
    for (std::string* name : {&result.name, &result.canonical}) {
      if (name->find("(unnamed") != std::string::npos) *name = taken(clang_getTypeSpelling(plain));
    }
  }
  result.kind = kind_of_type(plain.kind);
  if (result.kind == Type::Kind::other) return result;
  const std::int64_t bytes = std::clamp(clang_Type_getSizeOf(plain), 0LL, 1LL << 24);
  result.bits = plain.kind == CXType_Bool ? 1 : static_cast<int>(8 * bytes);
  result.is_unsigned = CXType_Bool <= plain.kind && plain.kind <= CXType_UInt128;
  if (result.is_address()) {
    result.element = std::make_shared<Type>(type_from(
        plain.kind == CXType_Pointer ? clang_getPointeeType(plain) : clang_getElementType(plain)));
  }
  return result;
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
