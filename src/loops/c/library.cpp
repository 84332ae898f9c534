#include "loops/c/library.hpp"

#include <string_view>

namespace treadle::loops {
namespace {

// Each also with the endings f and l. Not lgamma, which sets a global.
constexpr std::string_view kFallibleFunctions =
    " acos acosh asin asinh atan atan2 atanh cos cosh erf erfc exp exp2 expm1 fdim fma fmod hypot"
    " ilogb ldexp llrint llround log log10 log1p log2 logb lrint lround nextafter pow remainder"
    " scalbn sin sinh sqrt tan tanh tgamma cabs carg ccos cexp clog cpow csin csqrt ";
constexpr std::string_view kInfallibleFunctions =
    " abs labs llabs cbrt ceil copysign fabs floor fmax fmin nearbyint rint round trunc cimag conj"
    " creal isfinite isinf isnan signbit __builtin_huge_val __builtin_inf __builtin_isinf_sign"
    " __builtin_expect __builtin_popcount __builtin_popcountll __builtin_clz __builtin_clzll"
    " __builtin_ctz __builtin_ctzll __builtin_bswap32 __builtin_bswap64 ";

bool is_listed(std::string_view functions, const std::string& name) {
  constexpr std::string_view kBuiltin = "__builtin_";
  return functions.find(' ' + name + ' ') != std::string_view::npos ||
         (name.starts_with(kBuiltin) && is_listed(functions, name.substr(kBuiltin.size())));
}

bool is_listed_in_any_precision(std::string_view functions, const std::string& name) {
  const bool has_ending = name.ends_with('f') || name.ends_with('l');
  return is_listed(functions, name) ||
         (has_ending && is_listed(functions, name.substr(0, name.size() - 1)));
}

bool calls(const Syntax& code, std::string_view functions) {
  return code.kind == Syntax::Kind::call && code.is_library_call && is_listed(functions, code.word);
}

}  // namespace

bool is_math_function(const std::string& name) {
  return may_set_errno(name) || is_listed_in_any_precision(kInfallibleFunctions, name);
}

bool lacks_a_precision(const std::string& name) {
  return is_listed(kFallibleFunctions, name) || is_listed(kInfallibleFunctions, name);
}

bool may_set_errno(const std::string& name) {
  return is_listed_in_any_precision(kFallibleFunctions, name);
}

bool is_memory_call(const Syntax& code) {
  return calls(code, " memcpy memmove memset ") && code.children.size() == 3;
}

bool is_abort(const Syntax& code) {
  return calls(code, " abort __assert_fail __assert_rtn __builtin_trap __builtin_unreachable ");
}

bool is_allocation(const Syntax& code) {
  return calls(code, " malloc calloc aligned_alloc ");
}

bool is_release(const Syntax& code) {
  return calls(code, " free ");
}

}  // namespace treadle::loops
