#include "loops/c/purity.hpp"

#include <algorithm>
#include <string_view>

#include "loops/c/clang.hpp"

namespace treadle::loops {
namespace {

constexpr int kDeepestCalls = 4;  // also ends a recursion

// Each also with the endings f and l. Not lgamma, which sets a global.
constexpr std::string_view kFallibleFunctions =
    " acos acosh asin asinh atan atan2 atanh cos cosh erf erfc exp exp2 expm1 fdim fma fmod hypot"
    " ilogb ldexp llrint llround log log10 log1p log2 logb lrint lround nextafter pow remainder"
    " scalbn sin sinh sqrt tan tanh tgamma cabs carg ccos cexp clog cpow csin csqrt ";
constexpr std::string_view kInfallibleFunctions =
    " abs labs llabs cbrt ceil copysign fabs floor fmax fmin nearbyint rint round trunc cimag conj"
    " creal isfinite isinf isnan signbit __builtin_huge_val __builtin_inf __builtin_isinf_sign"
    " __builtin_expect ";

bool is_among(std::string_view functions, const std::string& name) {
  constexpr std::string_view kBuiltin = "__builtin_";
  if (name.starts_with(kBuiltin) && is_among(functions, name.substr(kBuiltin.size()))) return true;
  const auto is_listed = [&](const std::string& word) {
    return functions.find(' ' + word + ' ') != std::string_view::npos;
  };
  const bool has_ending = name.ends_with('f') || name.ends_with('l');
  return is_listed(name) || (has_ending && is_listed(name.substr(0, name.size() - 1)));
}

bool is_declared_pure(CXCursor function) {
  const std::string name = name_of(function);
  // The C library calls pthread_self `const`, which it is only within one thread.
  const bool asks_the_system =
      clang_Location_isInSystemHeader(clang_getCursorLocation(function)) != 0 &&
      clang_Cursor_getNumArguments(function) == 0;
  return is_among(kFallibleFunctions, name) || is_among(kInfallibleFunctions, name) ||
         (!asks_the_system &&
          std::ranges::count(children_of(function), CXCursor_ConstAttr, &CXCursor::kind) > 0);
}

bool is_pure_within(CXCursor function, int calls_left);

bool keeps_to_itself(CXCursor code, int calls_left) {
  if (code.kind == CXCursor_GCCAsmStmt) return false;
  if (code.kind == CXCursor_VarDecl && has_attribute(code, "cleanup")) return false;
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
                             [&](CXCursor child) { return keeps_to_itself(child, calls_left); });
}

bool is_pure_within(CXCursor function, int calls_left) {
  if (function.kind != CXCursor_FunctionDecl || calls_left == 0) return false;
  const CXCursor definition = clang_getCursorDefinition(function);
  // The linker may replace a weak one.
  if (clang_Cursor_isNull(definition) != 0 || has_attribute(definition, "weak"))
    return is_declared_pure(function);
  for (int k = 0; k < clang_Cursor_getNumArguments(definition); ++k) {
    const CXType type = clang_getCursorType(clang_Cursor_getArgument(definition, k));
    if (!type_from(type).is_number()) return false;
  }
  return keeps_to_itself(definition, calls_left);
}

}  // namespace

bool may_set_errno(const std::string& name) {
  return is_among(kFallibleFunctions, name);
}

bool is_pure_function(CXCursor function) {
  return is_pure_within(function, kDeepestCalls);
}

}  // namespace treadle::loops
