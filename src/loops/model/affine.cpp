#include "loops/model/affine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace treadle::loops {
namespace {

/// A named constant from here up is a size, and stays a name. Smaller ones are offsets and radii,
/// whose values decide the dependences.
constexpr std::int64_t kSmallestSize = 16;
constexpr char kCounterMark = '#';
constexpr std::string_view kUnknownMark = "#?";
/// An assumption about a subscript is of use only if it can hold at sizes this large.
constexpr int kLargeSize = 1 << 16;

[[noreturn]] void not_affine(const Syntax& code, std::string_view why) {
  throw Refusal{code.span.begin, fmt::format("is not affine: {}", why)};
}

bool holds_every_value(const Type& to, const Type& from) {
  if (to.is_unsigned == from.is_unsigned) return to.bits >= from.bits;
  return from.is_unsigned && to.bits > from.bits;
}

isl::pw_aff either(const isl::set& condition, const isl::pw_aff& yes, const isl::pw_aff& no) {
  return yes.intersect_domain(condition).union_add(no.subtract_domain(condition)).coalesce();
}

bool is_test(const Syntax& code) {
  static const std::set<std::string> tests{"<", "<=", ">", ">=", "==", "!=", "&&", "||", "!"};
  return (code.kind == Syntax::Kind::binary || code.kind == Syntax::Kind::unary) &&
         tests.contains(code.word);
}

bool is_one_term(const Polynomial& terms) {
  return terms.size() == 1 && terms[0].factors.empty();
}

Polynomial scaled(Polynomial terms, std::int64_t factor) {
  for (Term& term : terms) term.index = term.index.scale(factor);
  return terms;
}

Polynomial summed(Polynomial terms, const Polynomial& more) {
  for (const Term& term : more) {
    const auto plain = std::ranges::find_if(terms, [](const Term& t) { return t.factors.empty(); });
    if (term.factors.empty() && plain != terms.end()) {
      plain->index = plain->index.add(term.index);
    } else {
      terms.push_back(term);
    }
  }
  return terms;
}

}  // namespace

std::string counter_parameter(int depth) {
  return kCounterMark + std::to_string(depth);
}

isl::id counter_id(isl::ctx ctx, int depth) {
  return isl::manage(isl_id_alloc(ctx.get(), counter_parameter(depth).c_str(), nullptr));
}

isl::multi_id counters_tuple(isl::ctx ctx, int depth, const std::string& name) {
  isl::id_list ids(ctx, depth);
  for (int k = 0; k < depth; ++k) ids = ids.add(counter_id(ctx, k));
  return isl::space::unit(ctx).add_named_tuple(name, depth).multi_id(ids);
}

bool involves_counters(const isl::pw_aff& function) {
  return std::ranges::any_of(parameters_of(isl::manage(isl_set_from_pw_aff(function.copy()))),
                             [](const std::string& name) { return name[0] == kCounterMark; });
}

bool involves_unknowns(const isl::set& set) {
  return std::ranges::any_of(
      parameters_of(set), [](const std::string& name) { return name.starts_with(kUnknownMark); });
}

isl::set within_depth(isl::set set, int depth) {
  for (int k = isl_set_dim(set.get(), isl_dim_param) - 1; k >= 0; --k) {
    const std::string name = isl_set_get_dim_name(set.get(), isl_dim_param, k);
    if (name[0] == kCounterMark &&
        (name.starts_with(kUnknownMark) || std::stoi(name.substr(1)) >= depth))
      set = isl::manage(isl_set_project_out(set.release(), isl_dim_param, k, 1));
  }
  return set;
}

isl::pw_aff AffineReader::any_number() {
  return parameter(nest_.ctx(), fmt::format("{}{}", kUnknownMark, unknown_count_++));
}

void AffineReader::atomically(const std::function<void()>& read) {
  const std::tuple before(nest_.parameters, nest_.fixed_paths, nest_.pinned, nest_.assumed,
                          nest_.possible);
  try {
    read();
  } catch (const Refusal&) {
    std::tie(nest_.parameters, nest_.fixed_paths, nest_.pinned, nest_.assumed, nest_.possible) =
        before;
    throw;
  }
}

void AffineReader::exclude(const isl::set& trouble, const isl::set& where, const Syntax& at,
                           const std::string& reason) {
  if (trouble.intersect(nest_.possible).is_empty()) return;
  const isl::set left = nest_.assumed.subtract(without_counters(trouble)).coalesce();
  if (left.intersect(nest_.possible).is_disjoint(without_counters(where)))
    throw Refusal{at.span.begin, reason};
  nest_.assumed = left;
}

void AffineReader::assume_fits(const isl::pw_aff& value, const Type& type, const Syntax& at,
                               const isl::set& where) {
  const std::string reason = fmt::format("wraps around in the type {}", type.name);
  const isl::set trouble =
      where.intersect(value.domain()).subtract(within_type(value, type.bits, type.is_unsigned));
  if (estimates_ && !trouble.intersect(nest_.possible).is_empty()) {
    isl::set large = nest_.possible;
    for (const std::string& name : parameters_of(without_counters(trouble)))
      large = large.intersect(parameter(nest_.ctx(), name).ge_set(number(nest_.ctx(), kLargeSize)));
    if (involves_unknowns(isl::manage(isl_set_from_pw_aff(value.copy()))) ||
        (!large.is_empty() && large.is_subset(without_counters(trouble))))
      throw Refusal{at.span.begin, reason};
  }
  exclude(trouble, where, at, reason);
}

isl::pw_aff AffineReader::as_parameter(const std::string& text, const Syntax& code,
                                       const Type& type) {
  const isl::pw_aff function = parameter(nest_.ctx(), text);
  const Parameter added{.type = type,
                        .site = &code,
                        .may_trap = text.find_first_of(">[") != std::string::npos,
                        .order = static_cast<int>(nest_.parameters.size())};
  if (nest_.parameters.emplace(text, added).second) {
    // The new loops count in long, and so see the upper half of a size_t as negative.
    const bool is_unsigned = type.is_unsigned && type.bits < 64;
    nest_.possible = nest_.possible.intersect(within_type(function, type.bits, is_unsigned));
  }
  return function;
}

isl::pw_aff AffineReader::named(const Syntax& code, const isl::set& where) {
  if (const Syntax* definition = definitions_.value_of(code)) {
    // The target of a reference may have another unknown value at each use.
    const Override exactly(estimates_, estimates_ && !is_alias(*code.variable, *definition));
    return value(*definition, where);
  }
  if (code.is_hidden && code.kind != Syntax::Kind::member)
    not_affine(code, fmt::format("only a callee knows {}", code.word));
  if (code.value && code.word.empty()) return number(nest_.ctx(), *code.value);
  if (code.value && !(code.variable && definitions_.changes(code.variable))) {
    const isl::pw_aff name = as_parameter(code.word, code, code.type);
    nest_.parameters.at(code.word).path = {code.variable};
    if (!pins_constants_ && *code.value >= kSmallestSize) return name;
    nest_.pinned.emplace(code.word, *code.value);
    return number(nest_.ctx(), *code.value);
  }
  const auto loop = std::ranges::find(loops, definitions_.loop_of(code));
  if (loop == loops.end() || *loop == nullptr) return stored(code, where);
  return parameter(nest_.ctx(), counter_parameter(static_cast<int>(loop - loops.begin())));
}

/// Of an integer in memory.
isl::pw_aff AffineReader::stored(const Syntax& code, const isl::set& where) {
  const Path path = definitions_.path_of(code, true);
  if (code.kind == Syntax::Kind::variable && !path.root)
    not_affine(code, fmt::format("{} changes in the nest", code.word));
  if (path.root != nullptr && unsettled_.contains(path.text()))
    not_affine(code, fmt::format("{} changes in the nest", path.text()));
  if (code.is_hidden)
    not_affine(code, fmt::format("the member {} is private",
                                 code.word.substr(code.word.find_first_not_of(".->"))));
  if (!path.root || !admit(path, code, where)) {
    const Syntax* array = code.find([](const Syntax& node) { return node.variable != nullptr; });
    not_affine(code, array ? "it is read from " + array->word : "it is read from memory");
  }
  if (code.type.is_volatile || path.root->is_thread_local)
    not_affine(code, fmt::format("{} is volatile or local to a thread", path.text()));
  const isl::pw_aff result = as_parameter(path.text(), code, code.type);
  nest_.parameters.at(path.text()).path = path;
  if (code.type.is_unsigned) assume_fits(result, code.type, code, where);
  return result;
}

/// Of a callee that goes on with the statements `rest`, the next one last.
isl::pw_aff AffineReader::returned(const Syntax& code, std::vector<const Syntax*> rest,
                                   const isl::set& where) {
  using enum Syntax::Kind;
  while (!rest.empty() && !rest.back()->is_left_by("return")) rest.pop_back();
  if (rest.empty()) not_affine(code, fmt::format("it calls {}", code.word));
  const Syntax& next = *rest.back();
  rest.pop_back();
  if (next.kind == jump && !next.children.empty()) return value(next[0], where);
  if (next.kind == block) {
    for (const Syntax& child : std::views::reverse(next.children)) rest.push_back(&child);
    return returned(code, rest, where);
  }
  if (next.kind != branch) not_affine(code, fmt::format("it calls {}", code.word));
  const isl::set condition = truth(next[0], where);
  std::vector<const Syntax*> otherwise = rest;
  if (next.children.size() > 2) otherwise.push_back(&next[2]);
  rest.push_back(&next[1]);
  const isl::pw_aff yes = returned(code, rest, where.intersect(condition));
  return either(condition, yes, returned(code, otherwise, where.subtract(condition)));
}

std::optional<std::int64_t> AffineReader::try_constant(const Syntax& code, const isl::set& where) {
  const auto pinned = nest_.pinned;
  const Override pinning(pins_constants_, true);
  const Override exactly(estimates_, false);
  std::optional<std::int64_t> result;
  try {
    atomically([&] { result = constant_of(value(code, where)); });
  } catch (const Refusal&) {
    result = std::nullopt;
  }
  if (!result) nest_.pinned = pinned;
  return result;
}

std::int64_t AffineReader::constant(const Syntax& code, const isl::set& where,
                                    std::string_view role) {
  const std::optional<std::int64_t> result = try_constant(code, where);
  if (!result) not_affine(code, fmt::format("{} is not a constant", role));
  return *result;
}

isl::pw_aff AffineReader::product(const Syntax& code, const isl::set& where) {
  const isl::pw_aff left = value(code[0], where);
  const isl::pw_aff right = value(code[1], where);
  if (constant_of(left) || constant_of(right)) return left.mul(right);
  // A product of sizes, such as n * m, is a size of its own.
  if (!involves_counters(left) && !involves_counters(right) && !invariant_text(code).empty())
    return invariant_value(code, where);
  if (const auto factor = try_constant(code[1], where)) return left.scale(*factor);
  if (const auto factor = try_constant(code[0], where)) return right.scale(*factor);
  not_affine(code, "it multiplies two variables");
}

isl::pw_aff AffineReader::quotient(const Syntax& code, const isl::set& where) {
  const isl::pw_aff left = value(code[0], where);
  const std::int64_t right = constant(code[1], where, "the right operand of " + code.word);
  if (code.word == "/" || code.word == "%") {
    if (right <= 0) not_affine(code[1], "the divisor is not positive");
    // C rounds towards zero, which is the simpler rounding down unless the dividend is negative.
    const isl::pw_aff divisor = number(nest_.ctx(), right);
    const bool is_natural = where.is_subset(left.ge_set(number(nest_.ctx(), 0)));
    if (code.word == "%") return is_natural ? left.mod(right) : left.tdiv_r(divisor);
    return is_natural ? left.scale_down(right).floor() : left.tdiv_q(divisor);
  }
  if (code.word == "&") {
    if (right < 0 || right > 1 << 30 || (right & (right + 1)) != 0) {
      not_affine(code[1], "the mask is not one less than a power of two");
    }
    return left.mod(right + 1);
  }
  if (right < 0 || right > 30) not_affine(code[1], "the shift is out of range");
  return code.word == "<<" ? left.scale(1L << right) : left.scale_down(1L << right).floor();
}

isl::pw_aff AffineReader::arithmetic(const Syntax& code, const isl::set& where) {
  const std::string& op = code.word;
  if (code.kind == Syntax::Kind::unary) {
    if (op == "+") return value(code[0], where);
    if (op == "-") return value(code[0], where).neg();
    if (op == "*") return stored(code, where);
    not_affine(code, "it has the operator " + op);
  }
  if (op == "*") return product(code, where);
  if (op == "/" || op == "%" || op == "&" || op == "<<" || op == ">>") return quotient(code, where);
  if (op != "+" && op != "-") not_affine(code, "it has the operator " + op);
  const isl::pw_aff left = value(code[0], where);
  return op == "+" ? left.add(value(code[1], where)) : left.sub(value(code[1], where));
}

isl::pw_aff AffineReader::affine_value(const Syntax& code, const isl::set& where) {
  using enum Syntax::Kind;
  if (!code.type.is_integer() || code.type.bits > 64) {
    not_affine(code, fmt::format("it has a value of type {}", code.type.name));
  }
  const isl::ctx ctx = nest_.ctx();
  const auto checked = [&](const isl::pw_aff& result, bool may_wrap) {
    if (may_wrap) assume_fits(result, code.type, code, where);
    return result;
  };
  if (is_test(code)) return either(truth(code, where), number(ctx, 1), number(ctx, 0));
  switch (code.kind) {
    case literal:
      if (!code.value) not_affine(code, "the number is too large");
      return named(code, where);
    case variable:
    case member:
    case subscript:
      return named(code, where);
    case parentheses:
      return value(code[0], where);
    case cast:
      if (!code[0].type.is_integer())
        not_affine(code, fmt::format("it has a value of type {}", code[0].type.name));
      return checked(value(code[0], where), !holds_every_value(code.type, code[0].type));
    case unary:
    case binary:  // Signed arithmetic may be taken not to overflow.
      return checked(arithmetic(code, where), code.type.is_unsigned);
    case conditional: {
      const isl::set condition = truth(code[0], where);
      const isl::pw_aff yes = value(code[1], where.intersect(condition));
      return either(condition, yes, value(code[2], where.subtract(condition)));
    }
    case call:
      if (!code.callee) not_affine(code, fmt::format("it calls {}", code.word));
      return returned(code, {&code.callee->body}, where);
    case size:
      not_affine(code, "it has the size of a variable");
    case assignment:
      not_affine(code, "it changes a variable");
    default:
      not_affine(code, fmt::format("it has {}", code.word));
  }
}

isl::set AffineReader::truth(const Syntax& code, const isl::set& where) {
  if (code.kind == Syntax::Kind::parentheses) return truth(code[0], where);
  if (!is_test(code)) return value(code, where).ne_set(number(nest_.ctx(), 0));
  const std::string& op = code.word;
  if (op == "!") return truth(code[0], where).complement();
  if (op == "&&" || op == "||") {
    const isl::set first = truth(code[0], where);
    if (op == "&&") return first.intersect(truth(code[1], where.intersect(first)));
    return first.unite(truth(code[1], where.subtract(first))).coalesce();
  }
  const isl::pw_aff left = value(code[0], where);
  const isl::pw_aff right = value(code[1], where);
  if (op == "==") return left.eq_set(right);
  if (op == "!=") return left.ne_set(right);
  if (op[0] == '<') return (op == "<" ? left.lt_set(right) : left.le_set(right)).coalesce();
  return (op == ">" ? left.gt_set(right) : left.ge_set(right)).coalesce();
}

std::optional<isl::set> AffineReader::truth_if_affine(const Syntax& code,
                                                      const isl::set& where) try {
  const Override exactly(estimates_, false);
  const Override conditionally(is_reached, false);
  std::optional<isl::set> result;
  atomically([&] {
    const isl::set assumed = nest_.assumed;
    result = truth(code, where);
    // A test that wraps around, such as (unsigned)(i - 1) < n, means to.
    const auto is_cast = [](const Syntax& node) {
      return node.kind == Syntax::Kind::cast && !node.word.empty();
    };
    if (!nest_.assumed.is_equal(assumed) && code.has(is_cast)) throw Refusal();
  });
  return result;
} catch (const Refusal&) {
  return std::nullopt;
}

Polynomial AffineReader::polynomial_product(const Syntax& code, const isl::set& where) {
  Polynomial terms = polynomial(code[0], where);
  Polynomial other = polynomial(code[1], where);
  const auto is_size = [](const Polynomial& p) {
    return p.size() == 1 && !involves_counters(p[0].index);
  };
  const auto is_number = [](const Polynomial& p) {
    return is_one_term(p) && constant_of(p[0].index);
  };
  if (is_number(terms) || !is_size(other)) std::swap(terms, other);
  if (!is_size(other)) not_affine(code, "it multiplies two loop counters");
  std::vector<isl::pw_aff> factors = other[0].factors;
  if (const auto factor = constant_of(other[0].index)) {
    terms = scaled(terms, *factor);
  } else {
    factors.push_back(other[0].index);
  }
  for (Term& term : terms) term.factors.insert(term.factors.end(), factors.begin(), factors.end());
  return terms;
}

Polynomial AffineReader::known_polynomial(const Syntax& code, const isl::set& where) {
  using enum Syntax::Kind;
  const Syntax* definition = definitions_.value_of(code);
  if (definition && !is_alias(*code.variable, *definition)) return polynomial(*definition, where);
  if (const Syntax* result = sole_result_of(code)) return polynomial(*result, where);
  // An address that wrapped around in a type this wide would lie outside any array.
  const bool is_wide = code.type.is_integer() && code.type.bits >= 32;
  Polynomial terms;
  if (is_wide && (code.kind == parentheses || code.kind == cast) && code[0].type.is_integer()) {
    terms = polynomial(code[0], where);
  } else if (is_wide && code.is(binary, "*")) {
    terms = polynomial_product(code, where);
  } else if (is_wide && (code.is(binary, "+") || code.is(binary, "-"))) {
    terms = polynomial(code[0], where);
    terms = summed(terms, scaled(polynomial(code[1], where), code.word == "+" ? 1 : -1));
  } else {
    return {{{}, value(code, where)}};
  }
  const bool may_wrap =
      code.kind == cast ? !holds_every_value(code.type, code[0].type) : code.type.is_unsigned;
  if (is_one_term(terms) && may_wrap && code.type.bits < 64) {
    assume_fits(terms[0].index, code.type, code, where);
  }
  return terms;
}

}  // namespace treadle::loops
