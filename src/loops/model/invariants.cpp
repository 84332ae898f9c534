// How the AffineReader takes expressions such as `n / p` or `dims[0]`, which are not affine but
// never change in the nest, as parameters. The new code may evaluate one where the original does
// not.
#include <algorithm>
#include <cctype>

#include "loops/model/affine.hpp"

namespace treadle::loops {
namespace {

bool is_integer_division(const Syntax& code) {
  return (code.is(Syntax::Kind::binary, "/") || code.is(Syntax::Kind::binary, "%")) &&
         code.type.is_integer();
}

/// Whether it calls a function, or divides by a variable.
bool may_fail(const Syntax& code, const Definitions& definitions) {
  using enum Syntax::Kind;
  if (code.kind == size) return false;
  if (const Syntax* value = definitions.value_of(code)) return may_fail(*value, definitions);
  if (is_integer_division(code) && code[1].bare().kind != literal && code[1].bare().kind != size)
    return true;
  return code.kind == call || std::ranges::any_of(code.children, [&](const Syntax& part) {
           return may_fail(part, definitions);
         });
}

std::string on_one_line(std::string_view written) {
  std::string text;
  for (const char c : written) {
    const bool is_blank = std::isspace(static_cast<unsigned char>(c)) != 0;
    if (!is_blank || !text.ends_with(' ')) text += is_blank ? ' ' : c;
  }
  return text;
}

}  // namespace

/// In parentheses, or nothing if it is no invariant or no text has just its value.
std::string AffineReader::invariant_text(const Syntax& code) const {
  if (&code.bare() != &code || code.is_place() || !definitions_.is_invariant(code, is_reached))
    return {};
  const std::string_view written = nest_.unit->source[code.span];
  const bool has_own_text = code.owns_span && !definitions_.names_a_changing_variable(code) &&
                            written.find("//") == std::string_view::npos &&
                            written.find_first_of("\\'") == std::string_view::npos;
  const std::string text = has_own_text ? on_one_line(written) : definitions_.text_of(code);
  return text.empty() ? text : '(' + text + ')';
}

bool AffineReader::admit(const Path& path, const Syntax& at, const isl::set& where) try {
  const auto is_it = [&](const Path& other) {
    return other.root == path.root && other.members == path.members;
  };
  if (path.subscripts.empty() || std::ranges::any_of(nest_.fixed_paths, is_it)) return true;
  if (!is_reached || involves_unknowns(where)) return false;
  const Override exactly(estimates_, false);
  atomically([&] {
    for (const Syntax* subscript : path.subscripts) {
      if (subscript) assume_defined(*subscript, where);
    }
    // A loop's condition is first read for no iterations, and then again.
    if (where.is_empty()) return;
    exclude(without_counters(where).complement(), where, at, "");
    nest_.fixed_paths.push_back(path);
  });
  return true;
} catch (const Refusal&) {
  return false;
}

/// Also makes parameters of its variables, so that no pointer may lead to them.
void AffineReader::assume_defined(const Syntax& code, const isl::set& where) {
  using enum Syntax::Kind;
  if (code.kind == size) return;
  if (const Syntax* definition = definitions_.value_of(code)) {
    assume_defined(*definition, where);
    return;
  }
  if (code.is_place()) {
    affine_value(code, where);
    return;
  }
  for (const Syntax& part : code.children) assume_defined(part, where);
  const isl::set all = anything(nest_.ctx());
  if (code.kind == call && !where.is_empty()) {
    if (involves_unknowns(where))
      throw Refusal{code.span.begin, "calls a function only for some data"};
    exclude(all.subtract(without_counters(where)), where, code,
            "calls a function that the new code may not");
  } else if (is_integer_division(code) && code[1].bare().kind != size) {
    exclude(value(code[1], all).le_set(number(nest_.ctx(), 0)), all, code[1],
            "has a divisor that is not positive");
  } else if (code.is(binary, "<<") || code.is(binary, ">>")) {
    const isl::pw_aff count = value(code[1], all);
    exclude(count.lt_set(number(nest_.ctx(), 0))
                .unite(count.ge_set(number(nest_.ctx(), code.type.bits - 1))),
            all, code[1], "has a shift that is out of range");
  }
}

isl::pw_aff AffineReader::invariant_value(const Syntax& code, const isl::set& where) {
  const Override exactly(estimates_, false);
  assume_defined(code, where);
  const std::string text = invariant_text(code);
  const isl::pw_aff result = as_parameter(text, code, code.type);
  nest_.parameters.at(text).may_trap |= may_fail(code, definitions_);
  if (code.type.is_unsigned) assume_fits(result, code.type, code, where);
  return result;
}

isl::pw_aff AffineReader::known_value(const Syntax& code, const isl::set& where) {
  const bool is_whole_number = code.type.is_integer() && code.type.bits <= 64;
  if (!is_whole_number || code.children.empty() || invariant_text(code).empty())
    return affine_value(code, where);
  std::optional<isl::pw_aff> result;
  try {
    const Override exactly(estimates_, false);
    atomically([&] { result = affine_value(code, where); });
  } catch (const Refusal&) {
    return invariant_value(code, where);
  }
  return result.value_or(isl::pw_aff());
}

}  // namespace treadle::loops
