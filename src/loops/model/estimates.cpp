// How the AffineReader goes on where an expression is not affine.
#include <algorithm>

#include "loops/model/affine.hpp"

namespace treadle::loops {
namespace {

/// The range of a wider type says nothing useful of how far a subscript reaches.
constexpr int kWidestBoundingType = 8;

bool is_comparison(const Syntax& code) {
  return code.kind == Syntax::Kind::binary && code[0].type.is_integer() &&
         has_any({code.word}, {"<", "<=", ">", ">=", "==", "!="});
}

}  // namespace

isl::pw_aff AffineReader::unknown(const Syntax& code, const isl::set& where,
                                  const std::string& reason) {
  const isl::ctx ctx = nest_.ctx();
  constexpr std::string_view kPreface = "is not affine: ";
  if (doubt_.empty())
    doubt_ = reason.starts_with(kPreface) ? reason.substr(kPreface.size()) : "it " + reason;
  const auto [known, is_new] = unknowns_.try_emplace(&code, any_number());
  const isl::pw_aff result = known->second;
  const isl::pw_aff zero = number(ctx, 0);
  isl::set facts = code.type.is_unsigned ? result.ge_set(zero) : anything(ctx);
  if (code.type.is_integer() && code.type.bits <= kWidestBoundingType) {
    const int values = 1 << code.type.bits;
    const int least = code.type.is_unsigned ? 0 : -values / 2;
    facts = result.ge_set(number(ctx, least)).intersect(result.lt_set(number(ctx, least + values)));
  }
  if (code.is(Syntax::Kind::binary, "%")) {
    const isl::pw_aff dividend = value(code[0], where);
    const isl::pw_aff divisor = value(code[1], where);
    const isl::pw_aff size = divisor.max(divisor.neg());
    facts = facts.intersect(result.lt_set(size))
                .intersect(result.gt_set(size.neg()))
                .subtract(dividend.ge_set(zero).intersect(result.lt_set(zero)));
  }
  return result.intersect_domain(facts.gist(where).coalesce());
}

isl::pw_aff AffineReader::value(const Syntax& code, const isl::set& where) {
  if (!estimates_ || !code.type.is_integer()) return known_value(code, where);
  isl::pw_aff result;
  try {
    atomically([&] { result = known_value(code, where); });
  } catch (const Refusal& refusal) {
    return unknown(code, where, refusal.reason);
  }
  return result;
}

Polynomial AffineReader::polynomial(const Syntax& code, const isl::set& where) {
  Polynomial result;
  try {
    atomically([&] { result = known_polynomial(code, where); });
  } catch (const Refusal& refusal) {
    return {{{}, unknown(code, where, refusal.reason)}};
  }
  return result;
}

isl::pw_aff AffineReader::estimate(const Syntax& code, const isl::set& where) {
  const Override roughly(estimates_, true);
  return value(code, where);
}

Polynomial AffineReader::offset(const Syntax& code, const isl::set& where, std::string& doubt) {
  const Override roughly(estimates_, true);
  doubt_.clear();
  Polynomial terms = polynomial(code, where);
  if (doubt.empty()) doubt = doubt_;
  return terms;
}

Outcomes AffineReader::outcomes(const Syntax& code, const isl::set& where) {
  using enum Syntax::Kind;
  if (const std::optional<isl::set> exact = truth_if_affine(code, where))
    return {where.intersect(*exact).coalesce(), where.subtract(*exact).coalesce(), true};
  const Syntax& test = code.kind == cast && code.type.bits > 1 ? code : code.bare();
  if (test.is(unary, "!")) {
    const Outcomes opposite = outcomes(test[0], where);
    return {opposite.fails, opposite.holds};
  }
  if (test.is(binary, "&&") || test.is(binary, "||")) {
    const Outcomes first = outcomes(test[0], where);
    const Outcomes second = outcomes(test[1], test.word == "&&" ? first.holds : first.fails);
    // The other outcome is a union, which seldom bounds a subscript and costs isl much.
    return test.word == "&&" ? Outcomes{second.holds, where} : Outcomes{where, second.fails};
  }
  // A test of data tells something only of a variable, which a subscript may have too.
  const auto is_named = [&](const Syntax& side) {
    return definitions_.value_of(side.bare()) || definitions_.loop_of(side.bare());
  };
  if (!is_comparison(test) || std::ranges::none_of(test.children, is_named)) return {where, where};
  const Override roughly(estimates_, true);
  const Override conditionally(is_reached, false);
  const isl::set holds = truth(test, where);
  return {where.intersect(holds).coalesce(), where.subtract(holds).coalesce()};
}

}  // namespace treadle::loops
