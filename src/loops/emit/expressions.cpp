#include "loops/emit/expressions.hpp"

#include <fmt/core.h>

namespace treadle::loops {
namespace {

isl_ast_expr_op_type operator_of(const isl::ast_expr& expression) {
  return expression.isa<isl::ast_expr_op>() ? isl_ast_expr_op_get_type(expression.get())
                                            : isl_ast_expr_op_error;
}

bool is_disjunction(const isl::ast_expr& expression) {
  return operator_of(expression) == isl_ast_expr_op_or ||
         operator_of(expression) == isl_ast_expr_op_or_else;
}

bool is_conjunction(const isl::ast_expr& expression) {
  return operator_of(expression) == isl_ast_expr_op_and ||
         operator_of(expression) == isl_ast_expr_op_and_then;
}

}  // namespace

Sum Expressions::named(const std::string& name) const {
  if (const auto found = iterators.find(name); found != iterators.end()) return found->second;
  // Bounds such as n - 1 may be negative, and a macro may be given a value of another type.
  const Parameter& parameter = nest_->parameters.at(name);
  if (parameter.type.is_unsigned) return Sum("(long)" + name);
  return parameter.type.bits < 64 || parameter.site->value ? Sum::widened(name) : Sum(name);
}

Sum Expressions::operation(const isl::ast_expr_op& op, int sign) const {
  const auto atom = [&](std::string text) { return Sum(std::move(text)) * sign; };
  switch (const isl_ast_expr_op_type type = operator_of(op)) {
    case isl_ast_expr_op_add:
      return sum(op.arg(0), sign) + sum(op.arg(1), sign);
    case isl_ast_expr_op_sub:
      return sum(op.arg(0), sign) + sum(op.arg(1), -sign);
    case isl_ast_expr_op_minus:
      return sum(op.arg(0), -sign);
    case isl_ast_expr_op_mul: {
      const int number = sum(op.arg(0)).is_constant() ? 0 : 1;
      return sum(op.arg(1 - number), sign) * sum(op.arg(number)).constant();
    }
    case isl_ast_expr_op_min:
    case isl_ast_expr_op_max: {
      const char* macro = (type == isl_ast_expr_op_min) == (sign > 0) ? "TL_MIN" : "TL_MAX";
      const std::function<std::string(int, int)> balanced = [&](int first, int count) {
        if (count == 1) return sum(op.arg(first), sign).text();
        return fmt::format("{}({}, {})", macro, balanced(first, count / 2),
                           balanced(first + count / 2, count - count / 2));
      };
      return Sum(balanced(0, static_cast<int>(op.n_arg())));
    }
    case isl_ast_expr_op_fdiv_q:
      return atom(fmt::format("TL_FLOOR({}, {})", sum(op.arg(0)).text(), sum(op.arg(1)).text()));
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_pdiv_q:
      return atom(fmt::format("({} / {})", sum(op.arg(0)).operand(), sum(op.arg(1)).operand()));
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
      return atom(fmt::format("({} % {})", sum(op.arg(0)).operand(), sum(op.arg(1)).operand()));
    case isl_ast_expr_op_cond:
    case isl_ast_expr_op_select:
      return Sum(fmt::format("({} ? {} : {})", condition(op.arg(0)), sum(op.arg(1), sign).text(),
                             sum(op.arg(2), sign).text()));
    default:
      return atom('(' + condition(op) + ')');
  }
}

Sum Expressions::sum(const isl::ast_expr& expression, int sign) const {
  if (expression.isa<isl::ast_expr_op>()) return operation(expression.as<isl::ast_expr_op>(), sign);
  if (expression.isa<isl::ast_expr_id>())
    return named(expression.as<isl::ast_expr_id>().id().name()) * sign;
  const isl::val value = expression.as<isl::ast_expr_int>().val();
  if (value.abs().lt(isl::val(value.ctx(), 63).pow2())) return Sum(value.num_si() * sign);
  // Only a check against the limits of a type has such a number.
  return Sum(fmt::format("{:.0f}.0", isl_val_get_d(value.abs().get()))) * (value.sgn() * sign);
}

std::string Expressions::condition(const isl::ast_expr& expression) const {
  static const std::map<isl_ast_expr_op_type, std::string_view> comparisons{
      {isl_ast_expr_op_eq, "=="},
      {isl_ast_expr_op_le, "<="},
      {isl_ast_expr_op_lt, "<"},
      {isl_ast_expr_op_ge, ">="},
      {isl_ast_expr_op_gt, ">"}};
  const auto comparison = comparisons.find(operator_of(expression));
  if (comparison == comparisons.end() && !is_conjunction(expression) &&
      !is_disjunction(expression)) {
    return sum(expression).text();
  }
  const auto op = expression.as<isl::ast_expr_op>();
  if (comparison != comparisons.end()) {
    return fmt::format("{} {} {}", sum(op.arg(0)).alone(), comparison->second,
                       sum(op.arg(1)).alone());
  }
  const auto part = [&](int k) {
    const bool is_other =
        is_conjunction(op) ? is_disjunction(op.arg(k)) : is_conjunction(op.arg(k));
    return is_other ? '(' + condition(op.arg(k)) + ')' : condition(op.arg(k));
  };
  return fmt::format("{} {} {}", part(0), is_conjunction(op) ? "&&" : "||", part(1));
}

Sum Expressions::sum(const isl::pw_aff& function, const isl::set& known) const {
  const isl::set where = known.intersect(function.domain());
  if (where.is_empty()) return Sum();
  return sum(isl::ast_build::from_context(where).expr_from(function.gist(where).coalesce()));
}

std::string Expressions::condition(const isl::set& set, const isl::set& known) const {
  const isl::set aligned = known.intersect(set.space().universe_set());
  return condition(isl::ast_build::from_context(aligned).expr_from(set.gist(aligned).coalesce()));
}

std::vector<HelperMacro> helpers_in(std::string_view text) {
  std::vector<HelperMacro> macros{
      {"TL_MIN", "(a, b) ((a) < (b) ? (a) : (b))"},
      {"TL_MAX", "(a, b) ((a) > (b) ? (a) : (b))"},
      {"TL_FLOOR", "(a, b) (((a) < 0 ? (a) - (b) + 1 : (a)) / (b))"},
      {"TL_MOD", "(a, b) (((a) % (b) + (b)) % (b))"},
      {"TL_FITS", "(a, bits) (((unsigned long long)(a) + (1ULL << (bits))) >> (bits) <= 1)"},
      {"TL_IS_FLOATING", "(type) ((int)((type)0.5 * 2) == 1)"},
      {"TL_IS_WHOLE", "(a) ((7ULL * a * 3) == 21ULL * (long)(a))"},
      {"TL_TEXT", "(...) #__VA_ARGS__"},
      {"TL_SAME", "(a, b) (__builtin_strcmp(TL_TEXT(a), TL_TEXT(b)) == 0)"},
      {"TL_ROUNDING",
       "(tiny) ((1 + (tiny) > 1) + 2 * (1 - (tiny) < 1) + 4 * ((tiny) - 1 > -1) + "
       "8 * ((tiny) / 2 > 0))"},
      // It keeps a branch, where GCC would make each iteration wait for the last one's moves.
      {"TL_SELDOM", "(effect) __extension__({ __asm__ __volatile__(\"\"); (void)(effect); })"},
      {"TL_NOTE",
       "(type, least, most, ...) __extension__({ const type tl_value = (__VA_ARGS__); "
       "least = tl_value < least ? tl_value : least; most = tl_value > most ? tl_value : most; "
       "tl_value; })"},
      {"TL_NOTE_BYTES",
       "(begin, end, ...) __extension__({ __typeof__(__VA_ARGS__) tl_at = (__VA_ARGS__); "
       "begin = (long)tl_at < begin ? (long)tl_at : begin; "
       "end = (long)(tl_at + 1) > end ? (long)(tl_at + 1) : end; tl_at; })"},
      {"TL_ADD_RANGE",
       "(begin, end, is_written) (tl_pass ? (void)(tl_ranges[tl_count].tl_begin = (long)(begin), "
       "tl_ranges[tl_count].tl_end = (long)(end), tl_ranges[tl_count].tl_is_written = is_written) "
       ": "
       "(void)0, tl_count++)"},
      {"TL_APART",
       "(a, a_end, b, b_end) ((__UINTPTR_TYPE__)(a_end) <= (__UINTPTR_TYPE__)(b) || "
       "(__UINTPTR_TYPE__)(b_end) <= (__UINTPTR_TYPE__)(a))"}};
  std::erase_if(macros, [&](const HelperMacro& macro) {
    const std::string user = macro.name == "TL_TEXT" ? "TL_SAME" : macro.name;
    return text.find(user + '(') == std::string_view::npos;
  });
  return macros;
}

}  // namespace treadle::loops
